import { looksRandom } from "./secret-value";
import type { Span } from "./span";

const BEGIN = /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----/g;
/** An end marker, an escaped line break (so that its `n` joins no run), or a run of base64. */
const PIECE = /-----END |\\[nr]|[A-Za-z0-9+/=]+/g;
const LINE_BREAKS = /^(?:\s|\\{1,2}[nr]){0,80}$/;
const STARTS_LINE = /(?:\n|\\n)[ \t>#"'-]{0,40}$/;

/**
 * The body of each PEM private key, to its end marker or the end of the text. Only lines of random base64
 * are hidden, so that nothing else can be smuggled between the markers.
 */
export function findPrivateKeys(text: string): Span[] {
  const spans: Span[] = [];
  BEGIN.lastIndex = 0;
  while (BEGIN.test(text)) {
    let hiddenTo = (PIECE.lastIndex = BEGIN.lastIndex);
    let current: Span | undefined;
    let piece = PIECE.exec(text);
    for (; piece && piece[0] !== "-----END "; piece = PIECE.exec(text)) {
      if (!isKeyMaterial(piece[0])) continue;
      const { index: start } = piece;
      const follows = start - hiddenTo <= 80 && LINE_BREAKS.test(text.slice(hiddenTo, start));
      if (!follows && !STARTS_LINE.test(text.slice(Math.max(0, start - 42), start))) continue;
      hiddenTo = PIECE.lastIndex;
      if (current && follows) current.end = hiddenTo;
      else spans.push((current = { start, end: hiddenTo }));
    }
    BEGIN.lastIndex = piece ? PIECE.lastIndex : text.length;
  }
  return spans;
}

/** A short run counts only when padded, since no command's name ends in `=`. */
function isKeyMaterial(run: string): boolean {
  if (run.length < 16) return run.endsWith("=") && run.length % 4 === 0;
  return looksRandom(run);
}
