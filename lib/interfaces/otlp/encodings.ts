import { fromJson, toBinary, type JsonObject } from "@bufbuild/protobuf";
import { codeOf, messageOf, RemitError } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import { Thread } from "../../platform/thread";
import { schemaOf, type MessageName } from "./messages";
import type { Encoded } from "./read-request";

export interface Encoding {
  format: Encoded["format"];
  mediaType: string;
  write(name: MessageName, message: JsonObject): string | Uint8Array;
}

export const JSON_ENCODING: Encoding = {
  format: "JSON",
  mediaType: "application/json",
  write: (_name, message) => JSON.stringify(message),
};

const PROTOBUF_ENCODING: Encoding = {
  format: "protobuf",
  mediaType: "application/x-protobuf",
  write: (name, message) => toBinary(schemaOf(name), fromJson(schemaOf(name), message)),
};

export function encodingFor(contentType = ""): Encoding | undefined {
  const mediaType = contentType.split(";")[0]?.trim().toLowerCase();
  return [JSON_ENCODING, PROTOBUF_ENCODING].find((encoding) => encoding.mediaType === mediaType);
}

const reader = new Thread<Encoded>({
  title: "the thread that reads traces",
  source: "lib/interfaces/otlp/worker.ts",
  bundle: "otlp-worker.js",
  idleSeconds: 300,
});

/** A request's spans, in Remit's own form. */
export async function readSpans({ format }: Encoding, body: Buffer): Promise<unknown[]> {
  const texts = await reader.call({ format, body }).catch((error: unknown) => {
    // A refusal loses its class on the way from the thread.
    const code = codeOf(error);
    throw code === "invalid_input" || code === "too_large" ? new RemitError(code, messageOf(error)) : error;
  });
  const spans: unknown[] = [];
  const pace = pacer();
  for (const text of texts as string[]) {
    spans.push(JSON.parse(text));
    await pace();
  }
  return spans;
}
