/**
 * Globs over one name. Nothing here builds a regular expression or backtracks more than one `*`, so the
 * worst case is the product of the two lengths, whatever the pattern.
 */

interface CharacterSet {
  negated: boolean;
  /** Pairs of first and last character. */
  ranges: readonly (readonly [string, string])[];
}

const STAR = Symbol("*");
const ANY_CHARACTER: CharacterSet = { negated: true, ranges: [] };

/** A string is one literal character. */
type Token = string | CharacterSet | typeof STAR;

export interface Wildcard {
  /** As written. A name with exactly this text matches too, as `[id]` does in a shell. */
  text: string;
  tokens: readonly Token[];
}

/** A string is a literal name. */
export type NamePattern = string | Wildcard;

/** Understands `*`, `?`, `[a-z]`, `[!a-z]` and `\` escapes. */
export function parseName(text: string): NamePattern {
  if (!/[*?[\\]/.test(text)) return text;
  const lastBracket = text.lastIndexOf("]");
  const tokens: Token[] = [];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    const setEnd = character === "[" && at + 2 <= lastBracket ? text.indexOf("]", at + 2) : -1;
    if (character === "\\" && at + 1 < text.length) tokens.push(text.charAt(++at));
    else if (character === "?") tokens.push(ANY_CHARACTER);
    else if (setEnd !== -1) {
      const isNamedClass = text.startsWith("[:", at + 1) && text.charAt(setEnd + 1) === "]";
      tokens.push(isNamedClass ? ANY_CHARACTER : parseSet(text.slice(at + 1, setEnd)));
      at = isNamedClass ? setEnd + 1 : setEnd;
    } else if (character !== "*") tokens.push(character);
    else if (tokens.at(-1) !== STAR) tokens.push(STAR);
  }
  return tokens.every((token) => typeof token === "string") ? tokens.join("") : { text, tokens };
}

function parseSet(body: string): CharacterSet {
  const negated = body.length > 1 && (body.startsWith("!") || body.startsWith("^"));
  const ranges: [string, string][] = [];
  for (let at = negated ? 1 : 0; at < body.length; at++) {
    const first = body.charAt(at);
    if (body.charAt(at + 1) === "-" && at + 2 < body.length) at += 2;
    ranges.push([first, body.charAt(at)]);
  }
  return { negated, ranges };
}

function accepts(token: Token | undefined, subject: Token | undefined): boolean {
  if (token === undefined || token === STAR || subject === undefined || subject === STAR) return false;
  if (typeof token === "string") return token === subject;
  if (typeof subject !== "string") return token === ANY_CHARACTER;
  return token.ranges.some(([first, last]) => first <= subject && subject <= last) !== token.negated;
}

function matchTokens(tokens: readonly Token[], subject: ArrayLike<Token>): boolean {
  let at = 0;
  let afterStar = -1;
  let resumeFrom = 0;
  for (let position = 0; position < subject.length;) {
    if (tokens[at] === STAR) {
      afterStar = ++at;
      resumeFrom = position;
    } else if (accepts(tokens[at], subject[position])) {
      at++;
      position++;
    } else if (afterStar === -1) {
      return false;
    } else {
      at = afterStar;
      position = ++resumeFrom;
    }
  }
  return at === tokens.length || (at === tokens.length - 1 && tokens[at] === STAR);
}

/** Whether every name that `subject` stands for matches `pattern`. When in doubt, it is false. */
export function nameCovers(pattern: NamePattern, subject: NamePattern): boolean {
  if (typeof pattern === "string") return pattern === subject;
  if (typeof subject === "string") return pattern.text === subject || matchTokens(pattern.tokens, subject);
  return pattern.text === subject.text || matchTokens(pattern.tokens, subject.tokens);
}

/** Whether some name could match both. When in doubt, it is true. */
export function wildcardsIntersect(left: Wildcard, right: Wildcard): boolean {
  let row = new Uint8Array(right.tokens.length + 1);
  row[0] = 1;
  for (let leftAt = 0; ; leftAt++) {
    const a = left.tokens[leftAt];
    const next = new Uint8Array(row.length);
    for (let rightAt = 0; rightAt < row.length; rightAt++) {
      if (row[rightAt] === 0) continue;
      const b = right.tokens[rightAt];
      if (a === STAR || b === STAR) {
        next[rightAt] = 1;
        if (b !== undefined) row[rightAt + 1] = 1;
      } else if (accepts(a, b) || accepts(b, a) || (typeof a === "object" && typeof b === "object")) {
        next[rightAt + 1] = 1;
      }
    }
    if (a === undefined) return row[right.tokens.length] === 1;
    row = next;
  }
}

/** The pattern's literal characters, with `filler` for each wildcard. */
export function spellOut(pattern: NamePattern, filler: string): string {
  if (typeof pattern === "string") return pattern;
  return pattern.tokens.map((token) => (typeof token === "string" ? token : filler)).join("");
}

/** Undefined when the pattern starts with a wildcard. */
export function firstCharacter(pattern: NamePattern): string | undefined {
  const first = typeof pattern === "string" ? pattern[0] : pattern.tokens[0];
  return typeof first === "string" ? first : undefined;
}
