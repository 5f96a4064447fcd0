import { fromBinary, fromJson, toBinary, toJson, type JsonObject } from "@bufbuild/protobuf";
import { fromOtlp, otlpRequestSchema } from "../../engine/replay/from-otlp";
import { parseInput } from "../../features/use-case/parse-input";
import { RemitError } from "../../platform/errors";
import { schemaOf, type MessageName } from "./messages";

export interface Encoding {
  mediaType: string;
  /** A request's spans, in Remit's own form. */
  read(body: Buffer): unknown[];
  write(name: MessageName, message: JsonObject): string | Uint8Array;
}

/** A parser's own message might quote a secret. */
function parsed(format: string, parse: () => unknown): ReturnType<typeof otlpRequestSchema.parse> {
  let request: unknown;
  try {
    request = parse();
  } catch {
    throw new RemitError("invalid_input", `The request body is not an OTLP export of traces in ${format}.`);
  }
  return parseInput(otlpRequestSchema, request);
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export const JSON_ENCODING: Encoding = {
  mediaType: "application/json",
  read: (body) =>
    fromOtlp(
      parsed("JSON", () => JSON.parse(utf8.decode(body))),
      "hex",
    ),
  write: (_name, message) => JSON.stringify(message),
};

const PROTOBUF_ENCODING: Encoding = {
  mediaType: "application/x-protobuf",
  read(body) {
    const schema = schemaOf("Request");
    const decode = (): unknown => toJson(schema, fromBinary(schema, body, { readUnknownFields: false }));
    return fromOtlp(parsed("protobuf", decode), "base64");
  },
  write: (name, message) => toBinary(schemaOf(name), fromJson(schemaOf(name), message)),
};

export function encodingFor(contentType = ""): Encoding | undefined {
  const mediaType = contentType.split(";")[0]?.trim().toLowerCase();
  return [JSON_ENCODING, PROTOBUF_ENCODING].find((encoding) => encoding.mediaType === mediaType);
}
