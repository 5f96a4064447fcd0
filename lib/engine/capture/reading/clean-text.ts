/** Only emoji that negate nothing: "push ❌" must not come to read "push". */
const CHEER = /[🚀👍🙏🎉💯🔥🙂😊😀😄✨👌🙌💪][\p{Emoji_Modifier}\uFE0F]?/gu;

/** A file dragged into a terminal is quoted or has its spaces escaped. With a wildcard for each, it is one word. */
const DRAGGED_PATH =
  /(?<!\S)(?:(['"])(~?\/[^'"\n]{1,300}\.\w{2,5})\1|(~?\/(?:[^\s\\]|\\ ){1,300}\.\w{2,5}))(?![\w/])/g;

/** Removes the differences that keyboards, editors and clipboards make to the same words. */
export function cleanText(raw: string): string {
  return (
    raw
      .toWellFormed()
      .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
      // eslint-disable-next-line no-control-regex -- terminal colours come along with pasted output
      .replace(/\u001b\[[\d;]{0,20}m/g, "")
      .replace(/\p{Cf}/gu, "")
      .replace(/[^\P{Cc}\n\t]|\p{Zs}/gu, " ")
      .replace(/[‘’‚‛ʼ´′]|(?<=n)`(?=t\b)/g, "'")
      .replace(/[“”„‟«»″]/g, '"')
      .replace(/[‐‑]/g, "-")
      .replace(/[–—]/g, " - ")
      .replace(CHEER, " ")
      .replace(/…/g, "...")
      .replace(DRAGGED_PATH, (_whole, _quote, quoted?: string, escaped?: string) =>
        (quoted ?? escaped ?? "").replace(/\\? /g, "?"),
      )
  );
}

const CONVENTIONAL_NAMES = new Map(
  ["README", "LICENSE", "CHANGELOG", "CONTRIBUTING", "Makefile", "Dockerfile", "Gemfile", "PR", "CI"].map(
    (name) => [name.toLowerCase(), name],
  ),
);

/** A sentence typed in capitals says nothing about the case of its paths, so they get the usual one. */
export function unshout(text: string): string {
  return text
    .split(/(?<=[.!?] |\n)/)
    .map((sentence) =>
      /\p{Ll}/u.test(sentence) || !/\S \S/.test(sentence)
        ? sentence
        : sentence.toLowerCase().replace(/[a-z]+/g, (word) => CONVENTIONAL_NAMES.get(word) ?? word),
    )
    .join("");
}
