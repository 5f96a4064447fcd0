// This runs in a thread, since a large request takes seconds to decode.
import { fromBinary, toJson } from "@bufbuild/protobuf";
import { fromOtlp, otlpRequestSchema } from "../../engine/replay/from-otlp";
import { hasTooManyParts } from "../../engine/replay/json-parts";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { parseInput } from "../../features/use-case/parse-input";
import { RemitError } from "../../platform/errors";
import { schemaOf } from "./messages";
import { hasTooManyFields } from "./protobuf-parts";

const { traceBytes, traceParts, spansPerRequest } = REPLAY_LIMITS;

export interface Encoded {
  format: "JSON" | "protobuf";
  body: Uint8Array;
}

const tooMuch = (what: string): RemitError =>
  new RemitError("too_large", `A request holds at most ${what}. Send smaller batches.`);

/** Undefined if it has too many parts. */
function decode({ format, body }: Encoded): unknown {
  if (format === "JSON") {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(body);
    return hasTooManyParts(text) ? undefined : JSON.parse(text);
  }
  const schema = schemaOf("Request");
  return hasTooManyFields(schema, body)
    ? undefined
    : toJson(schema, fromBinary(schema, body, { readUnknownFields: false }));
}

/** Each span in Remit's own form, not yet checked. As JSON, the server's thread can take them one at a time. */
export function readRequest(encoded: Encoded): string[] {
  let decoded: unknown;
  try {
    decoded = decode(encoded);
  } catch {
    // A parser's own message might quote a secret.
    throw new RemitError(
      "invalid_input",
      `The request body is not an OTLP export of traces in ${encoded.format}.`,
    );
  }
  if (decoded === undefined) throw tooMuch(`${traceParts} values`);
  const request = parseInput(otlpRequestSchema, decoded);
  const scopes = (request.resourceSpans ?? []).flatMap(({ scopeSpans }) => scopeSpans ?? []);
  if (scopes.reduce((sum, { spans }) => sum + (spans?.length ?? 0), 0) > spansPerRequest)
    throw tooMuch(`${spansPerRequest} spans`);

  let chars = 0;
  return fromOtlp(request, encoded.format === "JSON" ? "hex" : "base64").map((span) => {
    const json = JSON.stringify(span);
    // Each span gets its own copy of its resource.
    if ((chars += json.length) > traceBytes)
      throw tooMuch(`${traceBytes} bytes, with its resource counted for each span`);
    return json;
  });
}
