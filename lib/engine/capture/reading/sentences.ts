import { correctSpelling } from "../vocabulary/misspellings";

/** Stands in for quoted text, which is kept for display and means nothing to the grammar. */
const QUOTED = "<quoted>";

export interface Word {
  /** Without its quotes, or `QUOTED`. */
  text: string;
  lower: string;
  /** Where it was written, quotes included. */
  start: number;
  end: number;
}

/** A quotation ends with its paragraph, unless it was announced as one. */
const TOKEN =
  /```[^`]+```|`[^`\n]+`|(?<=(?:says|said|wrote|reads|:)\s)"[^"]+"|(?<!\w)"(?:[^"\n]|\n(?!\n))+"|(?<![\w/.])'(?:[^'\n]|'(?=\w)){1,300}'(?!\w)|[\n,;()]|[^\s,;()"`]+/g;
const ABBREVIATION = /^(?:e\.g|i\.e|etc|vs|cf)\.$/i;
const RUNS_WHAT_FOLLOWS = /^(?:run|running|execute|use|using)$/;
const MAX_TRAILING_MARKS = 8;

/** Splits text into sentences of words. Commas, colons, semicolons and brackets are words of their own. */
export function splitSentences(text: string): Word[][] {
  const sentences: Word[][] = [];
  let words: Word[] = [];
  const endSentence = (): void => {
    if (words.length > 0) sentences.push(words);
    words = [];
  };

  for (const { 0: token, index: start } of text.matchAll(TOKEN)) {
    const add = (word: string, from = start, to = start + token.length): void => {
      if (word !== "") words.push({ text: word, lower: word.toLowerCase(), start: from, end: to });
    };
    if (token === "\n") {
      endSentence();
    } else if (token.length > 2 && /^["'`]/.test(token) && token.endsWith(token.charAt(0))) {
      for (const word of unquote(token, words.at(-1))) add(word);
    } else {
      const marks = ABBREVIATION.test(token) ? "" : trailingMarks(token);
      const end = start + token.length - marks.length;
      add(correctSpelling(token.slice(0, token.length - marks.length)), start, end);
      if (marks === ":") add(":", end);
      else if (marks !== "") endSentence();
    }
  }
  endSentence();
  return sentences;
}

/** The words as patterns read them. */
export function lowerText(words: readonly Word[]): string {
  return words.map(({ lower }) => lower).join(" ");
}

function trailingMarks(token: string): string {
  if (/(?:^|\/)\.\.$/.test(token)) return "";
  return /[.!?:]+$/.exec(token.slice(-MAX_TRAILING_MARKS))?.[0] ?? "";
}

/** Quotes around a name only set it off, and so do those around a command that is to be run. */
function unquote(token: string, previous: Word | undefined): string[] {
  const inner = token.slice(1, -1).trim();
  if (token.startsWith("`") && previous && RUNS_WHAT_FOLLOWS.test(previous.lower)) return inner.split(/\s+/);
  const isName = !/\s/.test(inner) && (previous !== undefined || /[./]/.test(inner));
  return [isName && !/^(?:push|deploy|publish|merge|release)$/i.test(inner) ? inner : QUOTED];
}
