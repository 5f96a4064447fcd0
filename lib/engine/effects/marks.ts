/*
 * Text that is only partly known is a plain string with marks in it. Marks are Unicode noncharacters, so they
 * survive joining, splitting and a second parse (`sh -c "rm $x"`) with no bookkeeping. Any that arrive in an
 * action are replaced by `UNKNOWN` first, so none can be forged.
 */

/** Any text, or none. */
export const UNKNOWN = "\uFDD0";
/** Unknown text from a file or from a command's output. */
export const LOCAL_DATA = "\uFDD1";
/** Unknown text from the network. */
export const DOWNLOAD = "\uFDD2";
/** The value of a variable that is named like a credential. */
export const SECRET = "\uFDD3";
/** Unknown, but never empty and without a slash: a number, a date, a hash. */
export const TOKEN = "\uFDD4";
/** The id of a process that this very command started. */
export const OWN_PROCESS = "\uFDD5";
/** Takes no room: the text beside it is the likely value, but not a certain one. */
export const DOUBT = "\uFDD6";

/** Wildcards that the shell expands, as opposed to quoted ones. */
export const STAR = "\uFDD7";
export const ANY_CHAR = "\uFDD8";
export const BRACKET = "\uFDD9";

/** These exist only while a word is being expanded. */
export const FIELD_BREAK = "\uFDDA";
export const BRACE_OPEN = "\uFDDB";
export const BRACE_COMMA = "\uFDDC";
export const BRACE_CLOSE = "\uFDDD";

/** Any path below a folder, at any depth. */
export const ANY_PATH = `${STAR}${STAR}/${STAR}`;

const ANY_MARK = /[\uFDD0-\uFDDD]/;
const EVERY_MARK = /[\uFDD0-\uFDDD]/g;
const UNKNOWN_MARK = /[\uFDD0-\uFDD3]/;
const WILDCARD_MARK = /[\uFDD4\uFDD5\uFDD7-\uFDD9]/;
const WILDCARDS: Record<string, string> = { "*": STAR, "?": ANY_CHAR, "[": BRACKET };
const SPELLINGS: Record<string, string> = { [STAR]: "*", [ANY_CHAR]: "?", [BRACKET]: "[", [DOUBT]: "" };

export function withoutForgedMarks(text: string): string {
  return isLiteral(text) ? text : text.replace(EVERY_MARK, UNKNOWN);
}

export function isLiteral(text: string): boolean {
  return !ANY_MARK.test(text);
}

export function hasUnknown(text: string): boolean {
  return UNKNOWN_MARK.test(text);
}

export function hasWildcard(text: string): boolean {
  return WILDCARD_MARK.test(text);
}

export function holdsLocalData(text: string): boolean {
  return text.includes(LOCAL_DATA) || text.includes(SECRET);
}

/** The stretches of known text between the unknown ones. */
export function knownStretches(text: string): string[] {
  return text.split(UNKNOWN_MARK);
}

export function likelyValue(text: string): string {
  return text.includes(DOUBT) ? text.replaceAll(DOUBT, "") : text;
}

/** Turns the wildcards of a pattern into ones that match. */
export function asPattern(text: string): string {
  return text.replace(/[*?[]/g, (char) => WILDCARDS[char] ?? char);
}

/** Text without marks, in which `gap` stands for whatever is not known. */
export function spell(text: string, gap = "…"): string {
  return isLiteral(text) ? text : text.replace(EVERY_MARK, (mark) => SPELLINGS[mark] ?? gap);
}

/** What comes out of a program that reshapes `input`: unknown text that remembers where it came from. */
export function derivedFrom(input: string): string {
  return input.includes(DOWNLOAD) ? DOWNLOAD : LOCAL_DATA;
}

/** Text short enough for a sentence. */
export function excerpt(text: string): string {
  return text.length > 120 ? `${spell(text.slice(0, 119)).toWellFormed()}…` : spell(text);
}
