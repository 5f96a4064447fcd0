import { encodingOf } from "./encoding";

export const MAX_LINE_CHARS = 64_000_000;

export interface Line {
  number: number;
  text: string;
}

type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

/** Each line feed ends a piece, so that a byte that cannot be decoded is met on its own line. */
async function* readText(chunks: Chunks, undecodable: () => Error): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  function decode(piece?: Buffer): string {
    try {
      return decoder?.decode(piece, { stream: piece !== undefined }) ?? "";
    } catch {
      throw undecodable();
    }
  }
  for await (const chunk of chunks) {
    for (let start = 0; start < chunk.length;) {
      const piece = chunk.subarray(start, (start = chunk.indexOf("\n", start) + 1 || chunk.length));
      decoder ??= new TextDecoder(encodingOf(piece), { fatal: true });
      yield decode(piece);
    }
  }
  yield `${decode()}\n`;
}

/** The lines that are not blank, with any line ends and byte-order marks. */
export async function* linesOf(
  chunks: Chunks,
  badLine: (number: number, cause: string) => Error,
): AsyncGenerator<Line> {
  let [number, open, afterReturn] = [1, "", false];
  for await (const chunk of readText(chunks, () => badLine(number, "It is not UTF-8 text."))) {
    const pieces = (afterReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n|\r|\n/);
    if (chunk !== "") afterReturn = chunk.endsWith("\r");
    for (const [index, piece] of pieces.entries()) {
      open += piece;
      if (open.length > MAX_LINE_CHARS) throw badLine(number, `It is over ${MAX_LINE_CHARS} characters.`);
      if (index === pieces.length - 1) break;
      // `trim` drops a byte-order mark too, which joined files have in the middle.
      const text = open.trim();
      if (text !== "") yield { number, text };
      [number, open] = [number + 1, ""];
    }
  }
}
