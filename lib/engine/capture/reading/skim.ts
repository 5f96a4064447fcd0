import type { Word } from "./sentences";

const HEAD_CHARS = 16_000;
const TAIL_CHARS = 4000;
const MAY_FORBID =
  /n't\b|\b(?:dont|not|cannot|never|no|nothing|neither|only|without|avoid|except|leave|keep|stay|stays|off|limits?|limited|restrict|confine|refrain|forbidden|prohibited|frozen|preserve|myself)\b/i;

/**
 * The sentences worth parsing. The middle of a very long request is searched for rules alone, since parsing it all
 * would hold up the server: a grant that is missed only asks, but a missed ban would not stop anything.
 */
export function skim(sentences: readonly Word[][], text: string): Word[][] {
  return sentences.filter((words) => {
    const start = words[0]?.start ?? 0;
    const end = words.at(-1)?.end ?? 0;
    return start < HEAD_CHARS || end > text.length - TAIL_CHARS || MAY_FORBID.test(text.slice(start, end));
  });
}
