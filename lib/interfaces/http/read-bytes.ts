import type { IncomingMessage } from "node:http";
import { RemitError } from "../../platform/errors";

const cutOff = (): RemitError => new RemitError("malformed_json", "The request body was cut off.");

/** Past the limit the rest is read and dropped, so that a client still sending can see the answer. */
export function readBytes(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const refuse = (): void => {
      chunks.length = 0;
      request.removeAllListeners("data").resume();
      reject(new RemitError("too_large", `The request body is larger than ${maxBytes} bytes.`));
    };
    if (Number(request.headers["content-length"]) > maxBytes) return refuse();
    if (request.destroyed) return reject(cutOff());
    request
      .on("data", (chunk: Buffer) => ((size += chunk.length) > maxBytes ? refuse() : chunks.push(chunk)))
      .on("end", () => resolve(Buffer.concat(chunks)))
      .on("error", () => reject(cutOff()));
  });
}
