import { UNKNOWN } from "../marks";

export interface Token {
  /** A `name` includes its dots, as in `os.path.join`. */
  kind: "name" | "string" | "symbol";
  text: string;
}

export type Language = "python" | "javascript" | "ruby" | "perl" | "php" | "r" | "julia" | "lua";

const NAME = /[A-Za-z_$][\w$]*(?:(?:\.|::)[A-Za-z_$][\w$]*){0,16}/y;
const PYTHON_PREFIX = /^(?:[rbuf]|[rb][bf]|[fb]r)$/i;
const INTERPOLATION = {
  braces: /\{[^{}]{0,200}\}/g,
  dollar: /\$\{[^{}]{0,200}\}/g,
  hash: /#\{[^{}]{0,200}\}/g,
  sigil: /\$\w+/g,
};

/** Splits source into names, strings and symbols, without comments. It knows no grammar, so it never fails. */
export function tokenise(source: string, language: Language): Token[] {
  const tokens: Token[] = [];
  const comment = language === "javascript" || language === "php" ? "//" : language === "lua" ? "--" : "#";
  let at = 0;
  while (at < source.length) {
    const char = source.charAt(at);
    if (source.startsWith(comment, at)) {
      const end = source.indexOf("\n", at);
      at = end < 0 ? source.length : end;
    } else if (char === '"' || char === "'" || char === "`") {
      const quote = language === "python" && source.startsWith(char.repeat(3), at) ? char.repeat(3) : char;
      const end = endOfString(source, at + quote.length, quote);
      const previous = tokens.at(-1);
      const prefix =
        previous?.kind === "name" && PYTHON_PREFIX.test(previous.text) ? tokens.pop()?.text : undefined;
      const text = interpolate(source.slice(at + quote.length, end), language, quote, prefix ?? "");
      // Backticks run a command everywhere but in JavaScript.
      if (char === "`" && language !== "javascript") tokens.push({ kind: "name", text: "system" });
      tokens.push({ kind: "string", text });
      at = end + quote.length;
    } else {
      NAME.lastIndex = at;
      const name = char > " " ? NAME.exec(source)?.[0] : undefined;
      if (char > " " || char === "\n") tokens.push({ kind: name ? "name" : "symbol", text: name ?? char });
      at += name?.length ?? 1;
    }
  }
  return tokens;
}

/** A one-line string ends with its line, so that a stray quote cannot hide the rest of the source. */
function endOfString(source: string, start: number, quote: string): number {
  const spansLines = quote.length === 3 || quote === "`";
  let end = start;
  while (end < source.length && !source.startsWith(quote, end) && (spansLines || source[end] !== "\n")) {
    end += source[end] === "\\" ? 2 : 1;
  }
  return end;
}

function interpolate(raw: string, language: Language, quote: string, prefix: string): string {
  const text = raw.includes("\\") ? raw.replace(/\\(["'\\])/g, "$1") : raw;
  if (language === "python") return /f/i.test(prefix) ? text.replace(INTERPOLATION.braces, UNKNOWN) : text;
  if (language === "javascript") return quote === "`" ? text.replace(INTERPOLATION.dollar, UNKNOWN) : text;
  return quote === "'"
    ? text
    : text.replace(language === "ruby" ? INTERPOLATION.hash : INTERPOLATION.sigil, UNKNOWN);
}
