import { couldBeSecret, endOfValue, isUnlikeAWord } from "./secret-value";
import type { Span } from "./span";

interface Position {
  /** Matches up to where the secret begins. Every repetition is bounded. */
  lead: RegExp;
  accepts?: (value: string) => boolean;
}

/** Options that take a password in some programs, and mean something else in others. */
const PASSWORD_OPTIONS: readonly [programs: string, option: string][] = [
  ["mysql|mysqldump|mysqladmin|mariadb|7z", String.raw`-p(?!(?:rint|rune|ath|erm)\b)`],
  ["sshpass", "-p(?<=^ -p) ?"],
  ["(?:docker|podman|helm registry|az|oc) login|mongo(?:sh|dump|restore)?", "-p "],
  ["redis-cli", "-a "],
  ["sqlcmd|zip|unzip", "-P "],
  ["curl", String.raw`(?:-u ?|--(?:proxy-)?user[ =])["']?[\w.@-]{0,100}:`],
  ["openssl", "-pass(?:in|out)? pass:"],
  ["keytool", "-(?:store|key)pass "],
];

const PROGRAMS = PASSWORD_OPTIONS.map(([programs, option]) => ({
  /** Captures the arguments, across continued lines. */
  command: new RegExp(String.raw`\b(?:${programs})( [^\n;|&]*(?:(?<=\\)\n[^\n;|&]*){0,40})`, "g"),
  position: { lead: new RegExp(` ${option}["']?`, "g"), accepts: isNoPortMapping },
}));

const POSITIONS: readonly Position[] = [
  { lead: /\b(?:configure|config) set [\w./:-]{0,80}(?:secret_access_key|token|password) ["']?/gi },
  { lead: /\b(?:identified by|(?:with|encrypted|login) password) '/gi },
  { lead: /<(?:password|secret|token|apikey)>/gi },
  { lead: /[?&](?:key|sig|signature|x-(?:amz|goog)-signature|code|jwt)=/gi, accepts: isLongAndUnlikeAWord },
  { lead: /\bbearer /gi, accepts: isLongAndUnlikeAWord },
  {
    lead: /\blogin \S{1,100}\s{1,10}password (?<=\bmachine \S{1,200}\s{1,10}login \S{1,100}\s{1,10}password )/g,
  },
  {
    lead: /\b(?:password|passphrase|passcode|secret|token|(?:api|access|secret) key)(?: for(?: [\w.@-]{1,40}){1,3})? (?:is|was|to) ["'`]?/gi,
    accepts: isUnlikeAWord,
  },
  { lead: /\b(?:password|passphrase) (?:is )?["'`]?|\bapi key: ["'`]?/gi, accepts: isLikeAPassword },
  { lead: /\b(?:password|passphrase) is ["']/gi },
];

function isLongAndUnlikeAWord(value: string): boolean {
  return value.length >= 16 && /\d/.test(value);
}

function isLikeAPassword(value: string): boolean {
  return (
    value.length >= 7 &&
    /[a-z]/i.test(value) &&
    /\d/.test(value) &&
    !/[/.]|^(?:argon|pbkdf|base)/i.test(value)
  );
}

function isNoPortMapping(value: string): boolean {
  return !/^\d+:\d+$/.test(value);
}

/** Secrets known by where they stand: after a program's short option, in SQL, or in a sentence. */
export function findPlacedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const position of POSITIONS) collect(spans, position, text, 0);
  for (const { command, position } of PROGRAMS) {
    command.lastIndex = 0;
    for (let match = command.exec(text); match; match = command.exec(text)) {
      const [, commandArguments = ""] = match;
      collect(spans, position, commandArguments, command.lastIndex - commandArguments.length);
    }
  }
  return spans;
}

function collect(spans: Span[], { lead, accepts }: Position, text: string, offset: number): void {
  lead.lastIndex = 0;
  while (lead.test(text)) {
    const start = lead.lastIndex;
    lead.lastIndex = endOfValue(text, start);
    const value = text.slice(start, lead.lastIndex).replace(/[,.?]$/, "");
    if (couldBeSecret(value) && (accepts?.(value) ?? true)) {
      spans.push({ start: offset + start, end: offset + start + value.length });
    }
  }
}
