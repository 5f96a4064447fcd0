import { couldBeSecret, endOfValue, isUnlikeAWord } from "./secret-value";
import type { Span } from "./span";

interface Position {
  /** Matches up to where the secret begins. Every repetition is bounded. */
  lead: RegExp;
  accepts?: (value: string) => boolean;
}

/** An option of one of these programs, within the same command. The option is sought first, as it is rarer. */
function option(programs: string, flag: string): Position {
  return { lead: new RegExp(String.raw` ${flag}(?<=\b(?:${programs})\b[^\n;|&]{0,300})["']?`, "g") };
}

const POSITIONS: readonly Position[] = [
  option("mysql|mysqldump|mysqladmin|mariadb|7z", "-p"),
  option("sshpass", "-p ?(?<=sshpass -p ?)"),
  option(String.raw`(?:docker|podman|helm registry|az|oc) login|mongo(?:sh|dump|restore)?`, "-p "),
  option("redis-cli", "-a "),
  option("sqlcmd|zip|unzip", "-P "),
  option("curl|http|https", String.raw`(?:-u ?|-a |--(?:proxy-)?user[ =])["']?[\w.@-]{0,100}:`),
  option("openssl", "-pass(?:in|out)? pass:"),
  option("keytool", "-(?:store|key)pass "),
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

/** Secrets known by where they stand: after a program's short option, in SQL, or in a sentence. */
export function findPlacedSecrets(text: string): Span[] {
  const spans: Span[] = [];
  for (const { lead, accepts } of POSITIONS) {
    lead.lastIndex = 0;
    while (lead.test(text)) {
      const start = lead.lastIndex;
      lead.lastIndex = endOfValue(text, start);
      const value = text.slice(start, lead.lastIndex).replace(/[,.?]$/, "");
      if (couldBeSecret(value) && (accepts?.(value) ?? true))
        spans.push({ start, end: start + value.length });
    }
  }
  return spans;
}
