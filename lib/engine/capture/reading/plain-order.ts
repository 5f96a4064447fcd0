import { isVerb } from "../vocabulary/verbs";
import { makesStatement } from "./opening";
import { lowerText, type Word } from "./sentences";

/** What stands between a ban and its verb: "do not, under any circumstances, push" or "never, ever push". */
const ASIDE = /^(?:ever )?(?:[,(-] (?:[^\s,()-]+ ){1,6}[,)-] |, ever )(?=(\S+))/;
const MAX_ASIDE_WORDS = 10;

/** Smooths out the turns of phrase whose commas and "but"s join no clauses. */
export function inPlainOrder(sentence: readonly Word[]): Word[] {
  const words: Word[] = [];
  let skipTo = 0;
  for (const [index, word] of sentence.entries()) {
    if (index < skipTo) continue;
    if (endsBan(word, words.at(-1))) skipTo = index + 1 + asideLength(sentence, index + 1);
    words.push(meansExcept(sentence, index) ? { ...word, text: "except", lower: "except" } : word);
  }
  return words;
}

function endsBan({ lower }: Word, previous: Word | undefined): boolean {
  if (lower === "not") return /^(?:do|must|should|may)$/.test(previous?.lower ?? "");
  return lower === "don't" || lower === "never";
}

function asideLength(sentence: readonly Word[], start: number): number {
  const [aside = "", next = ""] = ASIDE.exec(lowerText(sentence.slice(start, start + MAX_ASIDE_WORDS))) ?? [];
  const words = aside.trim().split(" ");
  // In "if you don't, ask, push later" the commas part clauses.
  return isVerb(next) && !isVerb(words[1] ?? "") ? words.length : 0;
}

/** "Anything but the docs", unlike "don't change anything but tell me". */
function meansExcept(sentence: readonly Word[], index: number): boolean {
  if (sentence[index]?.lower !== "but") return false;
  const rest = sentence.slice(index + 1, index + 8).map(({ lower }) => lower);
  return (
    /^(?:anything|everything|nothing|everywhere|anywhere|files?)$/.test(sentence[index - 1]?.lower ?? "") &&
    /^(?:the|my|our|docs|tests|readme|main|master|staging)$|[./]/.test(rest[0] ?? "") &&
    !makesStatement(rest)
  );
}
