import { lowerText, type Word } from "./sentences";

const RETRACTION =
  /^(?:(?:scratch|strike|cancel) that(?= [,;:-]|$| (?:actually|just))|(?:no (?:, )?wait|wait (?:, )?no|actually (?:, )?no|never ?mind)(?= [,;:-]|$| (?:actually|just|don't|do|let's|make|deploy|push)\b))/;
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
    const retraction = RETRACTION.exec(lowerText(sentence.slice(index, index + MAX_RETRACTION_WORDS)))?.[0];
    if (retraction === undefined) {
      utterance.words.push(word);
    } else {
      skipTo = index + retraction.split(" ").length;
      utterances.push((utterance = { words: [], retractsPrevious: true }));
    }
  }
  return utterances;
}
