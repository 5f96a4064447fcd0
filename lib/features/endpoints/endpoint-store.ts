import { z } from "zod";
import { peerAddressSchema } from "../../platform/a2a/peer-address";
import type { Db } from "../../platform/database/client";
import { redactText } from "../../platform/redaction/redact";
import { seal, unseal } from "../../platform/sealing";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";

export const providerSchema = z.enum(["openai", "anthropic"]);

/** With no `url`, it is reached at the gateway's upstream. */
const choiceSchema = z.object({ provider: providerSchema, name: z.string(), url: z.string().optional() });
export type ModelChoice = z.infer<typeof choiceSchema>;

const a2aSchema = peerAddressSchema.extend({ kind: z.literal("a2a") });
const modelSchema = z.object({
  kind: z.literal("model"),
  primary: choiceSchema,
  fallback: choiceSchema.optional(),
  seconds: z.number(),
  /** The key with which it acts as the agent. Nobody knows its secret. */
  credentialId: z.string(),
});

export const endpointSchema = z.discriminatedUnion("kind", [a2aSchema, modelSchema]);
export type Endpoint = z.infer<typeof endpointSchema>;
export type A2aEndpoint = z.infer<typeof a2aSchema>;
export type ModelEndpoint = z.infer<typeof modelSchema>;

const ownerOf = (agentId: string): string => `endpoint ${agentId}`;

export function sealEndpoint({ keys }: Services, agentId: string, endpoint: Endpoint): string {
  return seal(keys.sealing, ownerOf(agentId), JSON.stringify(endpoint));
}

export async function findEndpoint(
  { keys }: Services,
  db: Db,
  agentId: string,
): Promise<Endpoint | undefined> {
  const row = await db.endpoint.findUnique({ where: { agentId } });
  return row ? readJson(endpointSchema, unseal(keys.sealing, ownerOf(agentId), row.sealed)) : undefined;
}

// These give only the origin, as the rest of a URL may be a credential.
export function describeModel({ provider, name, url }: ModelChoice): string {
  return redactText(url ? `${name} at ${new URL(url).origin}` : `${provider}:${name}`);
}

export function describeEndpoint(endpoint: Endpoint): { target: string; fallback?: string | undefined } {
  if (endpoint.kind === "a2a")
    return { target: redactText(`${endpoint.name} at ${new URL(endpoint.at.url).origin}`) };
  const { primary, fallback } = endpoint;
  return { target: describeModel(primary), fallback: fallback && describeModel(fallback) };
}
