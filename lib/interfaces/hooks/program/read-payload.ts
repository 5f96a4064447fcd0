import { encodingOf } from "../../../platform/encoding";
import { CommandError } from "../../../platform/errors";
import { HOOK_LIMITS } from "./hook-limits";

export type Payload = Record<string, unknown>;

const unreadable = (cause: string): CommandError =>
  new CommandError(`The hook's input ${cause}. Run \`remit doctor\`.`, 2);

/** Shells on Windows add a byte-order mark, and may send UTF-16. */
export function decodeText(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return encoding === "utf-8"
    ? bytes.toString().replace(/^\uFEFF/, "")
    : new TextDecoder(encoding).decode(bytes);
}

function readStandardInput(): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const { inputBytes, answerSeconds } = HOOK_LIMITS;
    setTimeout(() => reject(unreadable(`did not end within ${answerSeconds} s`)), answerSeconds * 1000);
    process.stdin
      .on("data", (chunk: Buffer) =>
        (size += chunk.length) > inputBytes
          ? reject(unreadable(`is larger than ${inputBytes} bytes`))
          : chunks.push(chunk),
      )
      .on("end", () => resolve(Buffer.concat(chunks)))
      .on("error", () => reject(unreadable("could not be read")));
  });
}

/** Only that it is a JSON object is checked here. The server parses the rest. */
export async function readPayload(): Promise<Payload> {
  const text = decodeText(await readStandardInput());
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    throw unreadable(text.trim() === "" ? "is empty" : "is not valid JSON");
  }
  if (typeof payload !== "object" || payload === null || Array.isArray(payload))
    throw unreadable("is not a JSON object");
  return payload as Payload;
}
