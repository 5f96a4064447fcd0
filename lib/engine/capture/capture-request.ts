import type { StructuredIntent } from "../intent/structured-intent";
import { findBehavior } from "./behavior";
import { findDeliverables } from "./deliverables";
import { findDuration } from "./duration";
import { findConstraints } from "./find-constraints";
import { findOperations } from "./find-operations";
import { findPermissions } from "./find-permissions";
import { clip } from "./prose";
import { ratePermissions } from "./rate-permissions";
import { cleanText } from "./reading/clean-text";
import { readRequest, type CaptureRequest } from "./reading/read-request";
import { findScope } from "./scope";
import { readShellRequest } from "./shell-request";
import { findWhat, findWhy } from "./summarise";

export type { CaptureRequest };

const UNREAD =
  "The offline rules could not read this request, as they read only English, so the agent gets its bare profile.";

/**
 * Turns a request into an intent, by rules alone: the same words always give the same result, in linear time.
 * Words that the rules cannot read grant nothing, which leaves the agent with its profile.
 */
export function captureRequest(request: CaptureRequest): StructuredIntent {
  const reading = readRequest(request);
  const occurrences = findOperations(reading);
  const constraints = findConstraints(reading, occurrences);
  const shell = readShellRequest(request);
  const permissions = shell?.permissions ?? findPermissions(reading, occurrences, constraints);
  const risk = ratePermissions(permissions, request.place);
  const estimatedDuration = findDuration(reading);
  const isUnread = reading.isUnread && !shell;
  const summary = isUnread ? undefined : findWhat(reading);
  return {
    what: shell ? `Run ${shell.command}` : (summary ?? firstLine(request.rawInput)),
    why: findWhy(reading),
    scope: findScope(reading, occurrences),
    constraints,
    permissions,
    expectedBehavior: findBehavior(reading, occurrences, constraints),
    deliverables: shell ? [] : findDeliverables(reading, occurrences),
    ...(estimatedDuration !== undefined && { estimatedDuration }),
    riskLevel: risk.level,
    riskReasons: isUnread ? [UNREAD] : risk.reasons,
    ...(isUnread && { reading: { unread: true } }),
  };
}

/** For a request that is nothing but pasted text, or that could not be read. */
function firstLine(rawInput: string): string {
  const lines = cleanText(rawInput).split("\n");
  const line = lines.find((text) => /[\p{L}\p{N}]/u.test(text) && !text.startsWith("```"));
  return clip(line?.trim() ?? "A request with no words in it");
}
