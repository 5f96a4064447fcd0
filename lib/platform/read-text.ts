import { encodingOf } from "./encoding";
import { codeOf, messageOf } from "./errors";

/** UTF-8 takes at most three bytes for each of a string's units, and a mark may come first. */
const bytesFor = (chars: number): number => 3 * (chars + 1);

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "this user may not read it",
  ERR_ENCODING_INVALID_ENCODED_DATA: "it is not UTF-8 or UTF-16 text",
};

/** Completes "FILE cannot be read: …". */
export const whyUnreadable = (error: unknown): string => CAUSES[codeOf(error) ?? ""] ?? messageOf(error);

/** All of a stream, without its byte-order mark. It stops reading one that is too long. */
export async function readText(source: AsyncIterable<Buffer>, maxChars: number): Promise<string> {
  const tooLong = (): Error => new Error(`it has more than ${maxChars} characters`);
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    if ((size += chunk.length) > bytesFor(maxChars)) throw tooLong();
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  if (text.length > maxChars) throw tooLong();
  return text;
}
