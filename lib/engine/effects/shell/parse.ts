import { parse, type ParsedScript } from "unbash";
import { admitsOutline } from "./here-documents";
import { assertWithin, type Budget } from "./limits";

/** The parser's time grows with the square of the here-documents. This many pairs cost as much as one character. */
const HERE_DOCUMENT_PAIRS_PER_CHAR = 20;
/** Parsing a character costs as much as copying this many. */
const PARSING_COST = 6;
/** The parser follows no deeper a nest. */
const PARSER_NESTING = 256;
/** In a shorter source, the text of here-documents cannot cost enough to be worth telling apart. */
const SHORT_SOURCE = 2000;

const OPENING = /[$<>@?*+!=(]\(|\$[{[]/g;
const PLAIN_TEXT = /(?:[^()[\]{}'"`\\#<\n]|"[^()[\]{}'"`\\\n]{0,200}"|'[^()[\]{}'"`\\\n]{0,200}'){0,200}/y;
const CLOSING: Record<string, string> = { "(": ")", "{": "}", "[": "]" };

/** The parser cannot be interrupted, so text that would hold it up is refused beforehand. */
export function parseWithinLimits(source: string, budget: Budget): ParsedScript {
  budget.countChars(source.length);
  const admit = (syntax: string): void => countParsing(syntax, budget);
  if (source.length < SHORT_SOURCE || !admitsOutline(source, admit)) admit(source);
  return parse(source);
}

function countParsing(source: string, budget: Budget): void {
  const hereDocuments = source.split("<<").length - 1;
  budget.countChars(source.length * PARSING_COST + hereDocuments ** 2 / HERE_DOCUMENT_PAIRS_PER_CHAR);
  assertWithin("nestingDepth", openSubstitutions(source));
  budget.countRescanned(rescannedChars(source));
}

/** The most that are open at once, without regard to quotes. */
function openSubstitutions(source: string): number {
  let open = 0;
  let most = 0;
  for (const [bracket] of source.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = bracket.length === 2 ? open + 1 : Math.max(open - 1, 0);
    most = Math.max(most, open);
  }
  return most;
}

/**
 * An upper bound on what the parser reads again, which is the text of each level of a nest. Quotes, comments and
 * `case` can hide a closing bracket, so a level that does not plainly close is taken to reach the end.
 */
function rescannedChars(source: string): number {
  let levels = 0;
  let total = 0;
  for (const { 0: opening, index } of source.matchAll(OPENING)) {
    PLAIN_TEXT.lastIndex = index + opening.length;
    const inside = PLAIN_TEXT.exec(source)?.[0] ?? "";
    const next = source[index + opening.length + inside.length];
    if (next === CLOSING[opening.charAt(1)] && !inside.includes("case")) continue;
    total += source.length - index;
    if (++levels === PARSER_NESTING) break;
  }
  return total;
}
