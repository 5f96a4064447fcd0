import { z } from "zod";
import { GATEWAY_LIMITS } from "../../engine/gateway/limits";
import { identifierSchema } from "../../engine/text";
import { notFound } from "../../platform/errors";
import { redactText } from "../../platform/redaction/redact";
import { seal, unseal } from "../../platform/sealing";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";
import { command } from "../use-case/use-case";

const contentSchema = z.object({
  request: z.string(),
  /** As it was relayed: for a stream, its events. */
  answer: z.string(),
  /** One of them was too long to keep whole. */
  cut: z.boolean(),
});

export interface Content {
  request: string;
  answer: string;
  /** The keys that went with the request, which need not be in a format that redaction knows. */
  secrets: readonly string[];
}

/** In JSON a secret may follow an escaped line break or quote, which hides the word boundary that redaction looks for. */
const ESCAPE = /(\\[nrt"])/;

export function sealContent(
  { keys }: Services,
  requestId: string,
  { request, answer, secrets }: Content,
): string {
  const { keptContentChars } = GATEWAY_LIMITS;
  const keep = (text: string): string => {
    const withoutKeys = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), text);
    return redactText(withoutKeys.slice(0, keptContentChars)).split(ESCAPE).map(redactText).join("");
  };
  const cut = Math.max(request.length, answer.length) > keptContentChars;
  return seal(keys.sealing, requestId, JSON.stringify({ request: keep(request), answer: keep(answer), cut }));
}

/** A command, since each reading goes into the log. */
export const readModelContent = command({
  permission: "audit:read",
  input: z.object({ id: identifierSchema }),
  output: contentSchema,
  async commit({ tx, actor, input: { id } }) {
    const request = await tx.db.modelRequest.findUnique({ where: { id } });
    if (!request || (await tx.db.modelContent.count({ where: { requestId: id } })) === 0)
      throw notFound("stored content of a request");
    const facts = { requestId: id, agentSessionId: request.agentSessionId };
    recordEvent(tx, { type: "model.content_read", actorId: actor.id, facts });
    return { id };
  },
  async respond({ services: { db, keys } }, { id }) {
    const row = await db.modelContent.findUnique({ where: { requestId: id } });
    if (!row) throw notFound("stored content of a request");
    return readJson(contentSchema, unseal(keys.sealing, id, row.sealed));
  },
});
