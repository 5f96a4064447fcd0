import { clip } from "./prose";
import type { Clause } from "./reading/clauses";
import { quote, type Reading, type Sentence } from "./reading/read-request";
import { lowerText, type Word } from "./reading/sentences";

const NO_REASON = "No reason was given.";
/** Further into a long request, a "because" explains some detail rather than the request. */
const OPENING_SENTENCES = 6;

const PURPOSE =
  /^(?:because|so that|so (?:we|i|it|they|users|people|the)|in order to|since (?:we|i|it|it's|they|the)|to (?:avoid|prevent|reduce|speed|save|improve|fix|make|keep|ensure|unblock|free|stop|allow|let|help|get))(?: |$)/;
const TAKES_INFINITIVE =
  /^(?:want|need|like|have|how|you|try|going|sure|is|able|me|us|way|has|needs|not|free|allowed|ok|time)$/;

/** Greetings, and the headings and labels of a ticket, which say nothing of the work. */
const SMALL_TALK =
  /^(?:(?:i )?hope (?:you|this|all)\b.*|how are you.*|good (?:morning|afternoon|evening)|(?:hi|hello|hey) \w+|thank you|quick (?:one|question)|(?:bug|issue|problem|task|goal|title|summary|description|context|background|overview|request)(?: report)?)(?: :)?$/;
const LABELS_REASON = /^(?:why|reason|motivation|rationale) :$/;

/** Where a sentence turns from what to do to why. */
function reasonStart(words: readonly Word[]): number {
  return words.findIndex(({ lower }, index) => {
    if (!/^(?:because|so|in|since|to)$/.test(lower) || (lower === "so" && index === 0)) return false;
    if (lower === "to" && TAKES_INFINITIVE.test(words[index - 1]?.lower ?? "")) return false;
    return index + 1 < words.length && PURPOSE.test(lowerText(words.slice(index, index + 3)));
  });
}

export function withoutReason(words: readonly Word[]): Word[] {
  const start = reasonStart(words);
  const kept = start > 0 ? words.slice(0, start) : [...words];
  return kept.slice(0, kept.findLastIndex(({ lower }) => !/^[,;:(-]$/.test(lower)) + 1);
}

/** The request in a line: what its opening sentence asks for, or else what that sentence says. */
export function findWhat(reading: Reading): string | undefined {
  const isTask = ({ stance, verb }: Clause): boolean => stance === "asked" && verb !== "";
  const substantial = reading.sentences.filter(
    ({ words, clauses }) => clauses.some(({ phrase }) => phrase !== "") && !SMALL_TALK.test(lowerText(words)),
  );
  const opening = substantial.slice(0, OPENING_SENTENCES);
  const first =
    opening.find(({ clauses }) => clauses.some(({ stance }) => stance !== "forbidden")) ??
    reading.sentences[0];
  if (!first) return undefined;
  const next = opening[opening.indexOf(first) + 1];

  const headline = ({ words, clauses }: Sentence): string => {
    const from = clauses.find(({ stance, phrase }) => stance !== "forbidden" && phrase !== "")?.words[0];
    const to = clauses.findLast(isTask)?.words.at(-1);
    const span = words.filter(({ start }) => start >= (from?.start ?? 0) && start <= (to?.start ?? Infinity));
    const kept = withoutReason(span);
    const isQuestion = !clauses.some(isTask) && reading.text[kept.at(-1)?.end ?? -1] === "?";
    return clip(quote(reading, kept) + (isQuestion ? "?" : ""));
  };
  // "Implement this plan:" and "It crashes. Fix it." each need their second half.
  const announces = first.words.at(-1)?.text === ":" && first.clauses.some(isTask);
  if (next && (announces || (!first.clauses.some(isTask) && next.clauses.some(isTask)))) {
    const lead = headline(first);
    return clip(`${lead}${announces ? ":" : lead.endsWith("?") ? "" : "."} ${headline(next)}`);
  }
  return headline(first) || undefined;
}

/** The reason in the requester's words. None is ever made up. */
export function findWhy(reading: Reading): string {
  for (const { words, clauses } of reading.sentences.slice(0, OPENING_SENTENCES)) {
    if (words.length > 2 && LABELS_REASON.test(lowerText(words.slice(0, 2))))
      return quote(reading, words.slice(2));
    const start = reasonStart(words);
    const from = words[start]?.start;
    if (from === undefined || !clauses.some(({ stance }) => stance === "asked")) continue;
    if (clauses.findLast((clause) => (clause.words[0]?.start ?? 0) <= from)?.stance === "forbidden") continue;
    const nextClause = clauses.find(
      (clause) => clause.stance !== "described" && (clause.words[0]?.start ?? 0) > from,
    );
    const reason = words
      .slice(start)
      .filter((word) => word.start < (nextClause?.words[0]?.start ?? Infinity));
    const end = reason.findLastIndex(({ lower }) => !/^(?:[,;:-]|and|but|then|so|please)$/.test(lower));
    if (end > 0) return quote(reading, reason.slice(0, end + 1));
  }
  return NO_REASON;
}
