import { forEachChild, parse, type SyntaxNode } from "unbash";
import { FIELD_BREAK } from "../marks";

const QUOTED_OPENING = /<< ?(['"])([\w.-]{1,64})\1[^\n]{0,500}\n/g;
/** No source holds this mark. */
const PLACEHOLDER = `${FIELD_BREAK}\n`;

/**
 * The parser skips the body of a quoted here-document, so only the outline around such bodies needs to pass `admit`.
 * False when there are none, or when the parser finds that one only looked like a here-document.
 */
export function admitsOutline(source: string, admit: (outline: string) => void): boolean {
  const pieces = piecesAroundBodies(source);
  if (pieces.length === 1) return false;
  const outline = pieces.join(PLACEHOLDER);
  admit(outline);
  return countPlaceholders(parse(outline)) === pieces.length - 1;
}

function piecesAroundBodies(source: string): string[] {
  const pieces: string[] = [];
  const lines = `${source}\n`;
  let kept = 0;
  for (const { 0: opening, 2: delimiter = "", index } of source.matchAll(QUOTED_OPENING)) {
    if (index < kept) continue;
    const start = index + opening.length;
    const end = lines.indexOf(`\n${delimiter}\n`, start - 1) + 1;
    if (end === 0) break;
    pieces.push(source.slice(kept, start));
    kept = end;
  }
  return [...pieces, source.slice(kept)];
}

function countPlaceholders(root: SyntaxNode): number {
  let count = 0;
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === "HereDoc" && node.body.text === PLACEHOLDER) count++;
    forEachChild(node, (child) => void pending.push(child));
  }
  return count;
}
