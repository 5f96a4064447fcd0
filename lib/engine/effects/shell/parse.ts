import { parse, type ParsedScript } from "unbash";
import { assertWithin, type Budget } from "./limits";

/** The parser's time grows with the square of the here-documents. This many pairs cost as much as one character. */
const HERE_DOCUMENT_PAIRS_PER_CHAR = 20;

/** The parser cannot be interrupted, so text that would hold it up is refused beforehand. */
export function parseWithinLimits(source: string, budget: Budget): ParsedScript {
  const hereDocuments = source.split("<<").length - 1;
  budget.countChars(source.length + hereDocuments ** 2 / HERE_DOCUMENT_PAIRS_PER_CHAR);
  assertWithin("nestingDepth", openSubstitutions(source));
  return parse(source);
}

/** The most that are open at once, without regard to quotes. The parser reads the text again for each level. */
function openSubstitutions(source: string): number {
  let open = 0;
  let most = 0;
  for (const [bracket] of source.matchAll(/[$<>]\(|\$\{|[)}]/g)) {
    open = bracket.length === 2 ? open + 1 : Math.max(open - 1, 0);
    most = Math.max(most, open);
  }
  return most;
}
