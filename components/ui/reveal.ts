/** Whatever draws nothing, passes for a space or reorders text, except a plain space, tab or new line. */
const HIDDEN = /((?![ \t\n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Past this many, a text is drawn as one string, which a browser can still handle. */
const MAX_MARKS = 500;

export interface Piece {
  text: string;
  hidden: boolean;
}

function nameOf(character: string): string {
  return `‹U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}›`;
}

/** The text with each hidden character replaced by its name. */
export function revealed(text: string): string {
  return text.replace(new RegExp(HIDDEN, "gu"), nameOf);
}

export function hasHidden(text: string): boolean {
  return HIDDEN.test(text);
}

/** As `revealed`, in pieces, so that the names can be marked. */
export function revealInPieces(text: string): Piece[] {
  const parts = text.split(HIDDEN);
  if (parts.length > 2 * MAX_MARKS) return [{ text: revealed(text), hidden: false }];
  return parts
    .map((part, index) =>
      index % 2 === 1 ? { text: nameOf(part), hidden: true } : { text: part, hidden: false },
    )
    .filter((piece) => piece.text !== "");
}
