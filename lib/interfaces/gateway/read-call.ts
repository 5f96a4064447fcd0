import { isUtf8 } from "node:buffer";
import { z } from "zod";
import type { Api } from "../../engine/gateway/apis";
import type { Digest } from "../../engine/gateway/history-loop";
import { GATEWAY_LIMITS } from "../../engine/gateway/limits";
import { isMembers, parseOrUndefined } from "../../engine/gateway/loose";
import { outlineRequest, type Outline } from "../../engine/gateway/outline";
import { nameSchema } from "../../engine/text";
import type { ModelCall } from "../../features/gateway/judge-request";
import { parseInput } from "../../features/use-case/parse-input";
import { codeOf, RemitError } from "../../platform/errors";
import { sha256 } from "../../platform/hashing";
import { redactText } from "../../platform/redaction/redact";
import { decompress, isPlain } from "./decompress";
import { GatewayError } from "./provider-error";

const { modelRequestBytes, modelRequestDepth } = GATEWAY_LIMITS;

const malformed = (cause: string): RemitError =>
  new RemitError("malformed_json", `The request body ${cause}.`);

/** For reading only. The provider gets the bytes as they came. */
export async function decodeBody(bytes: Buffer, encoding = ""): Promise<Buffer> {
  if (isPlain(encoding)) return bytes;
  const decoded = decompress(encoding, bytes, modelRequestBytes);
  if (!decoded) {
    const message =
      "The request body's Content-Encoding cannot be read. Send it plain, or with gzip, deflate or br.";
    throw new GatewayError(415, "unsupported_encoding", message);
  }
  return decoded.catch((error: unknown) => {
    throw codeOf(error) === "ERR_BUFFER_TOO_LARGE"
      ? new RemitError(
          "too_large",
          `The request body is larger than ${modelRequestBytes} bytes once decompressed.`,
        )
      : malformed("does not match its Content-Encoding");
  });
}

const named = z.object({ model: nameSchema });
/** A stored prompt may bring the model with it. */
const perhapsNamed = z.object({ model: nameSchema.default("a model that the request does not name") });

/** With more calls than this, a history shows its own loops. */
const FEW_CALLS = 10;

/** Each attempt at a call has a new id, which is no progress. */
function withoutCallIds(bytes: Buffer, text: string, { history }: Outline): Buffer | string {
  const ids = history.flatMap((turn) => (turn.kind === "tool" && turn.id !== turn.name ? turn.id : []));
  if (ids.length === 0 || ids.length > FEW_CALLS) return bytes;
  return ids.reduce((rest, id) => rest.replaceAll(JSON.stringify(id), ""), text);
}

/** Checks only what the gateway relies on. Whether the rest is a valid request is for the provider to say. */
export function readCall(
  route: { api: Api; model?: string | undefined },
  bytes: Buffer,
  digest: Digest,
): ModelCall {
  const { api } = route;
  if (!isUtf8(bytes)) throw malformed("is not UTF-8");
  const text = bytes.toString();
  const body = parseOrUndefined(text.startsWith("\uFEFF") ? text.slice(1) : text);
  if (!isMembers(body)) throw malformed(body === undefined ? "is not valid JSON" : "must be a JSON object");
  const outline = outlineRequest(api, body, bytes.length);
  if (!outline)
    throw new RemitError(
      "too_deep",
      `The request body is nested more than ${modelRequestDepth} levels deep.`,
    );
  const schema = api === "responses" && "prompt" in body ? perhapsNamed : named;
  const model = redactText(route.model ?? parseInput(schema, { model: body.model }).model);
  return {
    api,
    model,
    outline,
    fingerprint: digest(`${model} ${sha256(withoutCallIds(bytes, text, outline))}`),
  };
}
