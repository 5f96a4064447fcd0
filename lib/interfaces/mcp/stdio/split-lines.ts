import type { Readable } from "node:stream";
import { END_CHARS } from "../messages";

const NEWLINE = 10;

export interface LineHandlers {
  /** With its line end. */
  onLine(line: Buffer): void;
  /** Only the two ends of such a line are kept. */
  onTooLong(ends: string): void;
}

/** Resolves when the stream is over. A last line counts even without its end. */
export function splitLines(source: Readable, maxBytes: number, handlers: LineHandlers): Promise<void> {
  let parts: Buffer[] = [];
  let size = 0;

  function add(part: Buffer): void {
    parts.push(part);
    if ((size += part.length) <= maxBytes + 1) return;
    const whole = Buffer.concat(parts);
    parts = [Buffer.concat([whole.subarray(0, END_CHARS), whole.subarray(-END_CHARS)])];
  }

  function endLine(): void {
    const line = parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
    const isTooLong = size > maxBytes + 1;
    [parts, size] = [[], 0];
    if (isTooLong) handlers.onTooLong(line.toString());
    else if (line.some((byte) => byte > 32)) handlers.onLine(line);
  }

  source.on("data", (chunk: Buffer) => {
    let start = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, start) + 1) > 0; start = end) {
      add(chunk.subarray(start, end));
      endLine();
    }
    if (start < chunk.length) add(chunk.subarray(start));
  });
  return new Promise((resolve) => {
    const finish = (): void => {
      add(Buffer.from([NEWLINE]));
      endLine();
      resolve();
    };
    source.once("end", finish).once("close", finish).on("error", finish);
  });
}
