import { ANNOUNCES_BEHAVIOUR } from "../vocabulary/grammar";

const FENCE = /^(`{3,}|~{3,})[^`]*$/;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] )?/;
const HEADING = /^#{1,6} /;
const LABEL = /^(?:task|goal|title|summary|request): +/i;

/** How the lines of logs, traces, terminals, diffs and quoted mail begin. */
const PASTED_LINE = new RegExp(
  `^(?:${[
    String.raw`[>$%❯➜|] |>|@@ |\+\+\+ |--- \S|diff --git |// |/\* `,
    String.raw`\[?\d{4}[-/]\d\d[-/]\d\d|\[?\d\d:\d\d:\d\d|[A-Z][a-z]{2} [ \d]\d \d\d:\d\d`,
    String.raw`\[?(?:ERROR|ERR|WARN|WARNING|INFO|DEBUG|TRACE|FATAL|FAIL|FAILED|PASS|CRITICAL)\b(?!: (?:[Dd]o not|[Dd]on't|DO NOT|DON'T))`,
    String.raw`(?:[Ee]rror|warning|fatal|hint|remote|panic|stderr|stdout)(?:\[\w{1,12}\])?:`,
    String.raw`\[(?:error|warn|info|debug|[\w.-]{1,30}[:/\d][\w.:/-]{0,30})\] `,
    String.raw`[\w.]{0,60}(?:Error|Exception):|npm (?:ERR|WARN|error|warn)|Traceback \(|File "|at \S{1,200} \(`,
    String.raw`[\w.-]{1,40}@[\w.-]{1,40}[: ]\S{0,80}[$#%] |\{ ?"|\w{1,20}=\S{1,80} \w{1,20}=`,
  ].join("|")})`,
);

/** Ends a line that announces someone else's words, or steps that are not the agent's to take. */
const ANNOUNCES_PASTE =
  /\b(?:(?:logs?|output|errors?|trace|traceback|message|says|said|wrote|reads|prints|shows|email|ticket|comment|(?:i|we) (?:did|tried|ran)|future work)(?: (?:is|was|below|from \S{1,40}))?:|(?:steps )?to reproduce:?|repro(?:duction)?(?: steps)?:)$/i;
const ASKS_FOR_LIST = /^(?:please )?(?:fix|address|do|implement|handle)\b/i;

/** A pasted letter has paragraphs, so it runs on to its sign-off. */
const OPENS_LETTER = /^(?:(?:hi|hello|hey|dear)\b.{0,40}[,!]$|(?:from|to|subject): )/i;
const SIGNS_OFF =
  /^(?:(?:many )?thanks|thank you|(?:best |kind )?regards|best|cheers|sincerely|-{2,})(?:[,!.].{0,30})?$/i;

/** A line such as "Do not touch:" governs each item of the list below it. */
const GOVERNS_LIST = /^(?:please |you )?((?:do not|don't|never|must not|avoid|only)(?: \w{1,12}){0,4}):?$/i;
const LIST_TITLES: readonly [RegExp, string][] = [
  [
    /^(?:off[ -]limits|protected(?: files| paths)?|files not to (?:touch|change|modify|edit)):?$/i,
    "Don't touch",
  ],
  [/^(?:out of scope|non-goals|don'ts|not allowed|forbidden):?$/i, "Don't"],
];

/** A line that ends like this was wrapped, not finished. */
const DANGLING =
  /(?:\b(?:not|never|don't|no|to|the|an?|and|or|but|in|on|under|of|without|only|touch|modify)|,)$/i;

/** The requester's own words, a statement to a line. Whatever was pasted is gone: it neither grants nor constrains. */
export function ownWords(text: string): string {
  const kept: string[] = [];
  let fence: string | undefined;
  let paste: "announced" | "prose" | "log" | "letter" | undefined;
  let governor = "";
  let isCode = false;
  let followsBlank = false;
  let wraps = false;

  for (const written of withoutMarkup(text).split("\n")) {
    const line = written.trim();
    if (fence !== undefined) {
      if (line.startsWith(fence)) fence = undefined;
      continue;
    }
    if (paste === "letter" || (paste === "announced" && OPENS_LETTER.test(line))) {
      paste = SIGNS_OFF.test(line) ? "prose" : "letter";
      continue;
    }
    fence = FENCE.exec(line)?.[1];
    if (fence !== undefined || line === "") {
      if (fence !== undefined || paste !== "announced") paste = undefined;
      followsBlank = true;
      wraps = false;
      kept.push("\n");
      continue;
    }

    const isItem = BULLET.test(line);
    isCode = (followsBlank || isCode) && kept.length > 1 && /^(?: {4}|\t)/.test(written) && !isItem;
    followsBlank = false;
    if (isCode || PASTED_LINE.test(line)) {
      paste &&= "log";
      continue;
    }
    // A paste ends at a blank line or a heading, or where its log lines give way to prose.
    paste = paste === undefined || paste === "log" || HEADING.test(line) ? undefined : "prose";
    if (paste) continue;

    const words = line
      .replace(HEADING, "")
      .replace(BULLET, "")
      .replace(/(?<![\w/*])\*\*(?=[\w`])|(?<=[\w.:!`])\*\*(?![\w/*])/g, "")
      .replace(LABEL, "");
    if (!isItem) governor = governorOf(words);
    if (announcesPaste(words)) paste = "announced";
    if (!isItem && governor !== "") continue;
    const isGoverned = isItem && !/^(?:do not|don't|never|no)\b/i.test(words);
    kept.push(wraps && !isItem ? " " : "\n", isGoverned ? governor : "", words);
    wraps = DANGLING.test(words.slice(-12));
  }
  return kept.join("");
}

function announcesPaste(line: string): boolean {
  if (line.endsWith(":") && ANNOUNCES_BEHAVIOUR.test(line.slice(0, -1))) return true;
  return ANNOUNCES_PASTE.test(line.slice(-100)) && !ASKS_FOR_LIST.test(line);
}

function governorOf(line: string): string {
  const words =
    LIST_TITLES.find(([title]) => title.test(line))?.[1] ??
    (line.endsWith(":") ? GOVERNS_LIST.exec(line)?.[1] : undefined);
  return words === undefined
    ? ""
    : `${words.replace(/ (?:these|the following|any of these)(?: \w+)?$/i, "")} `;
}

/** Drops comments and the tags that tools put around attached output, with what they enclose, and rich text's tags. */
function withoutMarkup(text: string): string {
  return text
    .replace(
      /<!--[^]*?(?:-->|(?![^]))|^<(pre|log|logs|output|stdout|stderr|blockquote|details)>[^]*?(?:<\/\1>|(?![^]))/gm,
      "\n",
    )
    .replace(/<\/?(?:b|i|u|em|strong|span)>/gi, "")
    .replace(/<\/?(?:p|li|ul|ol)>|<br ?\/?>/gi, "\n")
    .replaceAll("&nbsp;", " ");
}
