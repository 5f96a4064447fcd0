import { isSecretName, SECRET_NAME_ENDING } from "./secret-names";
import { couldBeSecret, endOfValue, isUnlikeAWord } from "./secret-value";
import type { Span } from "./span";

const QUOTE = String.raw`(?:\\{0,3}["'])?`;
const ASSIGNMENT = new RegExp(
  String.raw`(${SECRET_NAME_ENDING})(${QUOTE}\]?)(=(?![=>])|[ \t]{1,40}(?:=>|:=|=)[ \t]{0,40}|:[ \t]{0,40}|[ \t]{1,4})(${QUOTE})`,
  "gi",
);
const SCHEME = /(?:bearer|basic|token|digest|negotiate|ntlm|apikey|bot) {1,4}/iy;
const NAME_CHARS = 80;

/** `NAME=value`, YAML, JSON, headers, query parameters and long options, where the name is a secret's. */
export function findNamedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [, ending = "", nameQuote = "", separator = "", valueQuote = ""] = match;
    const nameStart = startOfName(text, match.index);
    const name = text.slice(nameStart, match.index + ending.length);
    if (separator.trim() === "" && !name.startsWith("--")) continue;
    // Test runners print `PASS: name`.
    if (!isSecretName(name) || (name === "PASS" && separator.startsWith(":"))) continue;
    // Quotes that close the whole word, as in `grep "token=" file`, open no value.
    if (nameQuote !== "" && separator.trim() === "") continue;

    SCHEME.lastIndex = ASSIGNMENT.lastIndex;
    const hasScheme = /auth/i.test(ending) && SCHEME.test(text);
    const start = hasScheme ? SCHEME.lastIndex : ASSIGNMENT.lastIndex;
    const end = (ASSIGNMENT.lastIndex = endOfValue(text, start));
    const written = text.slice(start, end);
    const value = valueQuote === "" ? written.replace(/[,.\]]$/, "") : written;
    if (!couldBeSecret(value) || (text[end] === "(" && valueQuote === "")) continue;
    // A cookie header's pairs are found one by one, which keeps their names.
    if (/^cookie$/i.test(ending) && separator.startsWith(":") && value.includes("=")) continue;
    if (/^\d{1,5}$/.test(value) && !/password|passwd|passcode|pwd/i.test(ending)) continue;

    const isYamlEntry = /^:[ \t]/.test(separator) && written === value && fillsLine(text, nameStart, end);
    const isMarked = valueQuote !== "" || hasScheme || separator === "=" || name.startsWith("--");
    if (isMarked || isYamlEntry || isUnlikeAWord(value)) {
      spans.push({ start, end: start + value.length, variable: name });
    }
  }
  return spans;
}

function startOfName(text: string, within: number): number {
  let start = within;
  while (start > 0 && within - start < NAME_CHARS && /[\w.-]/.test(text.charAt(start - 1))) start--;
  return start;
}

function fillsLine(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - NAME_CHARS), start);
  const indent = before.slice(before.lastIndexOf("\n") + 1);
  return /^[ \t+-]*$/.test(indent) && /^[ \t]*(?:$|[\r\n#])/.test(text.slice(end, end + NAME_CHARS));
}
