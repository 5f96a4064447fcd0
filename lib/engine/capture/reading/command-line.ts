/** Options that stand for words of a request. Any other option stays as it is. */
const OPTIONS: readonly [RegExp, string][] = [
  [/ (?:--env(?:ironment)?|--target|--stage|--to|-e)[ =](?=\w)/gi, " in "],
  [/ --(prod|production|staging)\b/gi, " in $1"],
  [/ --(?:exclude|except|protect)[ =](\S+)/gi, ", don't touch $1"],
  [/ --only[ =](\S+)/gi, ", only edit $1"],
  [/ --read-?only\b/gi, ", don't change anything"],
  [/ --no-(push|commit|deploy|install|delete|merge|publish)\b/gi, ", don't $1"],
  [/ --(push|commit|deploy|publish)\b/gi, ", then $1"],
  [/ --pr\b/gi, ", then open a PR"],
  [/ (?:&&|;) /g, ", then "],
];

/** Turns a slash command or CLI-like line into the prose that it stands for. Prose passes through. */
export function readCommandLine(text: string): string {
  const [first = "", ...rest] = text.trim().split("\n");
  const line = first
    .replace(/^[$>] /, "")
    .replace(/^[/!]([a-z][\w:-]{0,60})(?= |$)/i, (_, name: string) => name.replace(/[-_:]/g, " "))
    .replace(/^((?:\w{1,20} ){0,2})"([^"]+)"(?= --|$)/, (whole, verb: string, words: string) =>
      /^(?:remit )?(?:(?:run|do|task|ask) )?$/i.test(verb) ? words : whole,
    )
    .replace(/^(?:create )?pr$|^pr (?:create|open)\b/i, "open a PR")
    .replace(/\b(commit|push) (?=push\b|pr\b)/gi, "$1 and ")
    .replace(/ and pr$/i, " and open a PR");
  // A rehearsal asks for nothing that the real command would need.
  if (/ --dry-run\b/i.test(line)) return [`Rehearse "${line.replaceAll('"', "")}"`, ...rest].join("\n");
  return [OPTIONS.reduce((prose, [option, words]) => prose.replace(option, words), line), ...rest].join("\n");
}
