/** Words that any work in any project has, so that they say nothing of its subject. */
const EVERYDAY = new Set(
  `the and for with from this that not are was has have but you all any can will into out use new get set add run
  def class import return self none true false null else elif try except print const let var func function type int
  str string err nil cat grep sed find head tail echo eof git python bash pwd xargs name file files line lines test
  tests src lib tmp dev main txt log diff status`.split(/\s+/),
);

const ACTION_CHARS = 1000;
const ACTION_TERMS = 12;

/** A run of letters and digits, split where camel case begins a word. */
const WORD = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z][a-z\d]*|\d[a-z\d]*|[^\0-\x7f]+/g;
/** Digits within a word make it a hash or a random name. */
const PLAIN = /^(?:([a-z]{3,30})\d*|([\p{L}\p{M}]{2,30}))$/u;
const ENDING = /(?:ing|e[ds]?|s)$/;

/** The first `most` different stems. */
export function termsIn(text: string, most: number): string[] {
  const terms = new Set<string>();
  for (const [token] of text.matchAll(WORD)) {
    if (token.length < 3 && token < "\x80") continue;
    const [, latin, other] = PLAIN.exec(token.toLowerCase()) ?? [];
    const word = latin ?? other;
    if (word === undefined || EVERYDAY.has(word)) continue;
    if (terms.add(word.length > 4 ? word.replace(ENDING, "") : word).size === most) break;
  }
  return [...terms];
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value.slice(0, ACTION_CHARS)];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

export interface Subject {
  text: string;
  terms: string[];
}

/** What an action is about. What its agent says of it is left out, as is a file's content, which the log lacks. */
export function subjectOf(parameters: Readonly<Record<string, unknown>>, workspace: string): Subject {
  const { command, path, url, tool, arguments: given } = parameters;
  const whole = textsIn(command ?? path ?? url ?? (given ? [tool, given] : parameters)).join(" ");
  const text = whole.slice(0, ACTION_CHARS).replaceAll(`${workspace}/`, " ").replaceAll(workspace, " ");
  return { text, terms: termsIn(text, ACTION_TERMS) };
}
