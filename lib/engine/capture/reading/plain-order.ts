import { isVerb } from "../vocabulary/verbs";
import { makesStatement } from "./opening";
import { lowerText, type Word } from "./sentences";

/** What stands between a ban and its verb: "do not, under any circumstances, push" or "never, ever push". */
const ASIDE = /^(?:ever )?(?:[,(-] (?:[^\s,()-]+ ){1,6}[,)-] |, ever )(?=(\S+))/;
const MAX_ASIDE_WORDS = 10;
/** After one of these, "leaving it unchanged" may be what the software does. */
const OTHER_SUBJECT = /^(?:that|which|where|when|should|so|if|is|fails|crashes|flag|option|command)$/;
const SPARING: ReadonlyMap<string, string> = new Map([
  ["keeping", "keep"],
  ["leaving", "leave"],
]);

/** Smooths out the turns of phrase whose commas and "but"s join no clauses. */
export function inPlainOrder(sentence: readonly Word[]): Word[] {
  const words: Word[] = [];
  let skipTo = 0;
  let isCommand = isVerb(sentence.find(({ lower }) => lower !== "please")?.lower ?? "");
  for (const [index, word] of sentence.entries()) {
    if (index < skipTo) continue;
    if (endsBan(word, words.at(-1))) skipTo = index + 1 + asideLength(sentence, index + 1);
    isCommand &&= !OTHER_SUBJECT.test(word.lower);
    const plain = meansExcept(sentence, index)
      ? "except"
      : isCommand
        ? asCommand(sentence, index)
        : undefined;
    words.push(plain === undefined ? word : { ...word, text: plain, lower: plain });
  }
  return words;
}

/** "Tidy up while leaving docs/ alone" comes to "tidy up; leave docs/ alone". */
function asCommand(sentence: readonly Word[], index: number): string | undefined {
  const word = sentence[index]?.lower ?? "";
  if (word === "while") return SPARING.has(sentence[index + 1]?.lower ?? "") ? ";" : undefined;
  return /^(?:,|while|but)$/.test(sentence[index - 1]?.lower ?? "") ? SPARING.get(word) : undefined;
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
