import { wordSet } from "../prose";
import { lowerText, type Word } from "./sentences";

const RETRACTION =
  /^(?:(?:scratch|strike|cancel) that(?= [,;:-]|$| (?:actually|just))|(?:no (?:, )?wait|wait (?:, )?no|actually (?:, )?no|never ?mind)(?= [,;:-]|$| (?:actually|just|don't|do|let's|make|deploy|push)\b))/;
const FIRST_WORDS = wordSet("scratch strike cancel no wait actually never nevermind");
const MAX_RETRACTION_WORDS = 4;

/** A run of words, and whether the speaker takes back the last thing said before it. */
interface Utterance {
  words: Word[];
  retractsPrevious: boolean;
}

/** Parts a sentence at each "no wait" or "scratch that", and drops those words. */
export function splitAtRetractions(sentence: readonly Word[]): Utterance[] {
  let utterance: Utterance = { words: [], retractsPrevious: false };
  const utterances = [utterance];
  let skipTo = 0;
  for (const [index, word] of sentence.entries()) {
    if (index < skipTo) continue;
    const ahead = FIRST_WORDS.has(word.lower)
      ? lowerText(sentence.slice(index, index + MAX_RETRACTION_WORDS))
      : "";
    const retraction = RETRACTION.exec(ahead)?.[0];
    if (retraction === undefined) {
      utterance.words.push(word);
    } else {
      skipTo = index + retraction.split(" ").length;
      utterances.push((utterance = { words: [], retractsPrevious: true }));
    }
  }
  return utterances;
}
