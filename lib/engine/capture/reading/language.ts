import { ENGLISH_WORDS, FOREIGN_WORDS, LOAN_WORDS } from "../vocabulary/languages";
import { isVerb } from "../vocabulary/verbs";
import type { Word } from "./sentences";

const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/u;
const UNSPACED_SCRIPT = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
const CHARACTERS_PER_WORD = 3;
/** With a capital it may be a name, such as Müller. */
const ACCENTED = /^[¿¡]|^(?=\p{Ll}+$).*[^a-z]/u;
const ENGLISH_SPELLING =
  /(?:ing|ed|ly|tion|ment|ness|ful|able|[^aeiou]s|ge|[^aeiou]le|ow|ght|rt)$|^wh|th|ea|ck/;
/** Two letters are as likely a variable or a locale. */
const SHORT_WORD_WEIGHT = 0.5;
/** So many plain words with no sign of English are in a language that the word lists lack. */
const MAX_UNMARKED_WORDS = 5;

/** Whether the words are mostly in another language. Terse English, with no sign of any language, is not. */
export function isForeign(words: readonly Word[]): boolean {
  let english = 0;
  let foreign = 0;
  let unmarked = 0;
  let looksEnglish = false;
  for (const { text, lower, start, end } of words) {
    const isQuoted = end - start > text.length + 1;
    if (isQuoted) continue;
    if (ENGLISH_WORDS.has(lower) || (isVerb(lower) && !LOAN_WORDS.has(lower))) english++;
    else if (OTHER_SCRIPT.test(text))
      foreign += Math.ceil((text.match(UNSPACED_SCRIPT)?.length ?? 1) / CHARACTERS_PER_WORD);
    else if (ACCENTED.test(text) || (FOREIGN_WORDS.has(lower) && !/^[A-Z]+$/.test(text)))
      foreign += lower.length > 2 ? 1 : SHORT_WORD_WEIGHT;
    else if (/^[a-z]+$/.test(lower)) {
      unmarked++;
      looksEnglish ||= ENGLISH_SPELLING.test(lower);
    }
  }
  return (
    (foreign >= 1 && foreign > english) || (english === 0 && unmarked > MAX_UNMARKED_WORDS && !looksEnglish)
  );
}
