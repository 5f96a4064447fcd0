import { z } from "zod";
import { applyClaim } from "../../engine/capture/apply-claim";
import { captureRequest } from "../../engine/capture/capture-request";
import type { Place } from "../../engine/effects/effect";
import {
  intentSourceSchema,
  structureClaimSchema,
  structuredIntentSchema,
  type IntentSource,
  type StructureClaim,
  type StructuredIntent,
} from "../../engine/intent/structured-intent";
import { LIMITS } from "../../engine/limits";
import { folderSchema, identifierSchema, requiredText } from "../../engine/text";
import type { AgentRow } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import { sha256 } from "../../platform/hashing";
import { redactText, redactValue } from "../../platform/redaction/redact";
import { findAgent, hostOf, isUnderRoots, realFolders, rootsOf } from "../agents/agents";
import type { Actor } from "../use-case/actor";
import { invalidField, parseInput } from "../use-case/parse-input";
import type { Call } from "../use-case/use-case";
import { placeOf } from "./intent-store";

/** One that looks like a secret is kept redacted, with a digest so that two such sessions stay apart. */
export const sessionIdSchema = identifierSchema.transform((name) => {
  const redacted = redactText(name);
  return redacted === name ? name : `${redacted} ${sha256(name).slice(0, 16)}`;
});

export const requestInput = z.object({
  rawInput: requiredText(LIMITS.rawInputChars),
  source: intentSourceSchema.default("text"),
  structured: structureClaimSchema.optional(),
});

export const openingRequestInput = requestInput.extend({
  workspace: folderSchema,
  agentId: identifierSchema.optional(),
  sessionId: sessionIdSchema.optional(),
});

/** A request as it may be stored: read, rated and without its secrets. */
export interface AssessedRequest {
  rawInput: string;
  source: IntentSource;
  structured: StructuredIntent;
}

export function assessRequest(
  request: { rawInput: string; source: IntentSource; structured?: StructureClaim | undefined },
  sender: Actor,
  place: Place,
): AssessedRequest {
  const { source, structured: claim } = request;
  const rawInput = redactText(request.rawInput);
  const captured = captureRequest({ rawInput, source, place });
  const from = sender.role === "agent" ? "agent" : "person";
  const structured = claim ? applyClaim(captured, redactValue(claim), { from, place }) : captured;
  // What is stored must read back, and redaction can lengthen a claimed sentence past its limit.
  return { rawInput, source, structured: parseInput(structuredIntentSchema, structured) };
}

export interface OpeningRequest extends AssessedRequest {
  agent: AgentRow;
  realWorkspace: string;
}

export async function assessOpeningRequest(
  call: Call<z.output<typeof openingRequestInput>>,
): Promise<OpeningRequest> {
  const { services, actor, agents, input } = call;
  const agentId = input.agentId ?? agents.id;
  if (agentId === undefined) throw invalidField("agentId", "is required when a person makes the request");
  const agent = await findAgent(services.db, agents, agentId);

  const roots = rootsOf(agent);
  const [realWorkspace = input.workspace, ...realRoots] = await realFolders(hostOf(services, agent), [
    input.workspace,
    ...roots,
  ]);
  if (!isUnderRoots(realWorkspace, realRoots)) {
    const message = `${realWorkspace} is outside ${agent.name}'s roots: ${roots.join(", ")}.`;
    throw new RemitError("workspace_outside_roots", message);
  }
  return { ...assessRequest(input, actor, placeOf(input.workspace, agent)), agent, realWorkspace };
}
