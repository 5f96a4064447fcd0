import type { Place } from "../../effects/effect";
import type { IntentSource } from "../../intent/structured-intent";
import { capitalise, clip } from "../prose";
import { readClauses, type Clause } from "./clauses";
import { cleanText, unshout } from "./clean-text";
import { readCommandLine } from "./command-line";
import { isForeign } from "./language";
import { ownWords } from "./own-words";
import { inPlainOrder } from "./plain-order";
import { resolveReferences } from "./references";
import { splitAtRetractions } from "./retractions";
import { splitSentences, type Word } from "./sentences";
import { skim } from "./skim";
import { describeSymptoms } from "./symptoms";
import { readTranscript } from "./transcript";

export interface CaptureRequest {
  rawInput: string;
  source: IntentSource;
  place: Place;
}

export interface Sentence {
  words: Word[];
  clauses: Clause[];
}

/** A request, parsed. */
export interface Reading {
  place: Place;
  /** The requester's own words, which the positions of `Word`s refer to. */
  text: string;
  sentences: Sentence[];
  clauses: Clause[];
  /** It is mostly in another language. */
  isUnread: boolean;
}

const TO_PROSE: Record<IntentSource, (text: string) => string> = {
  text: (text) => ownWords(/^\/[a-z][\w-]{0,40}(?: |$)/i.test(text) ? readCommandLine(text) : text),
  command: (text) => ownWords(readCommandLine(text)),
  voice: readTranscript,
};

export function readRequest({ rawInput, source, place }: CaptureRequest): Reading {
  const text = unshout(TO_PROSE[source](cleanText(rawInput)));
  const sentences: Sentence[] = [];
  const written = skim(splitSentences(text), text);
  const isUnread = isForeign(written.flat());
  for (const { words, retractsPrevious } of written.flatMap(splitAtRetractions)) {
    if (retractsPrevious) retractLastWish(sentences);
    // "Deploy niet" begins like a request and is a ban. A ban in plain English holds in any company.
    const read = isForeign(words) ? [] : readClauses(inPlainOrder(words), source === "voice");
    const clauses = isUnread ? read.filter(({ stance }) => stance === "forbidden") : read;
    if (words.length > 0) sentences.push({ words, clauses });
  }
  describeSymptoms(sentences.flatMap(({ clauses }) => clauses));
  resolveReferences(
    sentences.map(({ clauses }) => clauses),
    place,
  );
  return { place, text, sentences, clauses: sentences.flatMap(({ clauses }) => clauses), isUnread };
}

/** A ban stays, since a follow-up can lift it and nothing can make up for its loss. */
function retractLastWish(sentences: Sentence[]): void {
  const sentence = sentences.at(-1);
  const last = sentence?.clauses.at(-1);
  if (!sentence || !last || !isWanted(last)) return;
  sentence.clauses.pop();
  if (sentence.clauses.length === 0) sentences.pop();
}

/** The text from the first of the words to the last, as a sentence that fits the schema. */
export function quote({ text }: Reading, words: readonly Word[]): string {
  const written = text
    .slice(words[0]?.start ?? 0, words.at(-1)?.end ?? 0)
    .replace(/\s+/g, " ")
    .trim();
  return clip(/^[a-z']+(?: |$)/.test(written) ? capitalise(written) : written);
}

export function isWanted({ stance }: Clause): boolean {
  return stance === "asked" || stance === "allowed";
}
