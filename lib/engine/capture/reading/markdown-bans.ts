import { cleanText } from "./clean-text";

const FENCE = /^(?:`{3,}(?!.*`)|~{3,})/;
const HEADING = /^(#{1,6}) +(.*)/;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)]) +(?:\[[ xX]\] )?/;
/** Rules are often written one to a line, with no bullet or full stop between them. */
const OPENS_RULE = /^(?:\*\*|(?:Never|NEVER|Do not|DO NOT|Don't|Always|ALWAYS|Only use|Use) )/;
/** No plain rule is longer, and the patterns below never see more. */
const MAX_BLOCK_CHARS = 1000;

const LABEL =
  /^(?:important|critical|warning|note|rule|caution|remember|git|security|safety|migrations|dependencies|branches|generated (?:code|files))(?: \d+)? ?[:!-] */i;
const BAN =
  /^(?:please |you |agents? |claude )?(?:never(?: ever)?|do not(?: ever)?|don't(?: ever)?|(?:must|should|may) (?:not|never)),? (.+)/i;
const PASSIVE_BAN =
  /^(.+?) (?:(?:is|are) (?:strictly )?off[ -]limits|(?:must|should) (?:not|never) be (?:edited|modified|changed|touched))$/i;

/** Titles that put a ban before each item below them, with the verb that they lend it. */
const TITLES: readonly (readonly [RegExp, string])[] = [
  [
    /^(?:(?:what|things) (?:you (?:must|should) )?(?:not to|never to|to never|not|never) do|(?:you (?:must|should) )?(?:never|do not|don't|must not)(?: do)?(?: this| these| the following)?|don'?ts|do nots|(?:forbidden|prohibited|not allowed)(?: actions| operations| commands)?)$/i,
    "",
  ],
  [
    /^(?:(?:never|do not|don't) (?:edit|modify|touch|change)(?: (?:these|the following)(?: \w+)?)?|off[ -]limits(?: files| paths)?|protected (?:files|paths|directories)|(?:files|paths|directories) (?:not to|to never|never to|you (?:must|should) (?:not|never)) (?:edit|modify|touch|change))$/i,
    "edit ",
  ],
  [/^(?:never|do not|don't) (?:run|use)(?: (?:these|the following)(?: commands)?)?$/i, "run "],
];

/** Anywhere in a rule's paragraph, these make it hold only at times. */
const CONDITION =
  /\b(?:unless|except\w*|without|until|if|when|whenever|while|during|before|after|only|but|ask|asked|approval|permission|confirm\w*|explicit\w*|yourself|manually|by hand)\b/i;
/** Says when a file is written anew, which is a ban's reason and no condition on it. */
const REGENERATION =
  /\b(?:(?:re)?generated|overwritten|rewritten|rebuilt) (?:when|whenever|during|after)\b/gi;
/** A path, a few words on what it is, and a bare ban: "`gen/` is generated. Do not edit." */
const BAN_AFTER_PATH =
  /^(`[^`\s]+`)(?::| -{1,2}| is| are) [^`.;]{0,80}?(?:[.;,] | \(| - )(?:never|do not|don't) (?:edit|modify|touch)(?: it| them)?\)?[.!]?$/i;
/** A heading or lead-in under which rules are examples, or hold for one kind of work. */
const NARROWS_SECTION =
  /^(?:if|in|for(?! (?:\w+ )?(?:agents|assistants|claude)\b))\b|\b(?:when|while|during|unless|without|until|before|after|except|mode|phase|examples?|templates?|review\w*|sub-?agents?|ask|approval|permission)\b/i;

/** A title that names a kind of task: "Docs-only changes", "Working on the frontend", "Adding an endpoint". */
const NAMES_TASK = new RegExp(
  [
    "(?<!\\bread)-only\\b",
    "^(?!(?:all|any|every|making|forbidden|prohibited|code|how) )(?:\\S+ ){1,3}(?:changes|tasks|work|fixes|updates):?$",
    "^(?:hot|bug ?)fix|^(?:refactor(?:s|ing)|debugging):?$",
    "^working (?:on|in) (?!(?:this|the|our) (?:repo|project|code))",
    "^(?:add|writ|fix|creat|updat|upgrad|debugg|refactor|migrat|translat|implement|prepar|cutt)ing (?!rules|guidelines|conventions|standards|style|code\\b)",
  ].join("|"),
  "i",
);

export interface Ban {
  /** What is forbidden, from its verb on and without its reason: "edit `vendor/`". */
  action: string;
  /** The rule as a sentence. */
  sentence: string;
}

interface Block {
  text: string;
  indent: number;
  isItem: boolean;
  /** From 1 to 6 for a heading. */
  level?: number;
}

/** The unconditional bans of a Markdown document, whatever they are about. */
export function findBans(markdown: string): Ban[] {
  const bans: Ban[] = [];
  const blocks = blocksOf(markdown);
  let headings: Block[] = [];
  let leads: Block[] = [];
  for (const [index, block] of blocks.entries()) {
    const { level, indent, isItem, text } = block;
    if (level !== undefined) headings = headings.filter((heading) => (heading.level ?? 0) < level);
    leads = isItem ? leads.filter((lead) => !lead.isItem || lead.indent < indent) : [];
    const above = [...headings, ...leads];
    if (level !== undefined) headings.push(block);
    else if (isItem || text.endsWith(":") || verbLentBy(text) !== undefined) leads.push(block);

    const next = blocks[index + 1];
    const isQualifiedBelow =
      next !== undefined &&
      (/^(?:except|unless)/i.test(next.text) || (next.indent > indent && CONDITION.test(next.text)));
    const isQualified = isQualifiedBelow || CONDITION.test(text.replace(REGENERATION, ""));
    if (isQualified || above.some((title) => NARROWS_SECTION.test(title.text) || NAMES_TASK.test(title.text)))
      continue;
    bans.push(...bansIn(text, isItem ? verbLentBy(above.at(-1)?.text ?? "") : undefined));
  }
  return bans;
}

function verbLentBy(title: string): string | undefined {
  const words = title.replace(/ ?[:!.]$/, "");
  return TITLES.find(([pattern]) => pattern.test(words))?.[1];
}

function bansIn(text: string, lentVerb: string | undefined): Ban[] {
  const path = BAN_AFTER_PATH.exec(text)?.[1];
  if (path !== undefined) return [{ action: `edit ${path}`, sentence: `Never edit ${path}` }];
  return text.split(/(?<=[\w`)/][.!;]) +/).flatMap((written, index) => {
    const sentence = written
      .replace(LABEL, "")
      .replace(/^((?:never|do not|don't)(?: (?:edit|modify|touch|change))?): /i, "$1 ")
      .replace(/[.!;]$/, "");
    const [rule = ""] = sentence.split(
      / +(?:-{1,2} |\(|because |since |as (?:it|they) )|: |, (?:ever$|(?:it|they|use|run|always)\b)/i,
    );
    const subject = PASSIVE_BAN.exec(rule)?.[1];
    const spared = /^leave (.+) (?:alone|untouched)$/i.exec(rule)?.[1];
    const stated =
      (spared && `edit ${spared}`) ??
      BAN.exec(rule)?.[1] ??
      (subject && `edit ${subject}`) ??
      (/^no /i.test(rule) ? rule.slice(3) : undefined);
    if (stated !== undefined) return [{ action: stated, sentence }];
    if (lentVerb === undefined || index > 0) return [];
    return [
      {
        action: lentVerb + rule,
        sentence: `Never ${lentVerb}${rule.replace(/^[A-Z](?=[a-z]+\b(?![./]))/, (letter) => letter.toLowerCase())}`,
      },
    ];
  });
}

/** Headings, paragraphs, list items and table cells, each on one line. Code and comments are left out. */
function blocksOf(markdown: string): Block[] {
  const blocks: Block[] = [];
  let fence: string | undefined;
  let open: Block | undefined;
  for (const written of cleanText(markdown)
    .replace(/<!--[^]*?(?:-->|$)/g, "")
    .split("\n")) {
    const line = written.trim().replace(/^(?:> ?){1,5}(?:\[!\w+\])?/, "");
    if (fence !== undefined) {
      if (line.startsWith(fence)) fence = undefined;
      continue;
    }
    fence = FENCE.exec(line)?.[0];
    const indent = Math.min(written.length - written.trimStart().length, 12);
    const [, marks, title = ""] = HEADING.exec(line) ?? [];
    const isItem = BULLET.test(line);
    if (fence !== undefined || line === "") {
      open = undefined;
    } else if (marks !== undefined || line.startsWith("|")) {
      open = undefined;
      blocks.push(
        marks === undefined ? tableRow(line) : { text: title, indent: 0, isItem: false, level: marks.length },
      );
    } else if (open && !isItem && !OPENS_RULE.test(line)) {
      open.text += ` ${line}`;
    } else if (isItem || indent < 4) {
      blocks.push((open = { text: line.replace(BULLET, ""), indent, isItem }));
    }
  }
  return blocks.map((block) => ({
    ...block,
    text: block.text.length > MAX_BLOCK_CHARS ? "" : withoutEmphasis(block.text),
  }));
}

/** Only a row's first cell can be a rule: a later one may hold only for what the first names. */
function tableRow(line: string): Block {
  const [first = "", ...others] = line
    .split("|")
    .map((cell) => cell.trim())
    .filter(Boolean);
  const bansPath =
    /^`[^`]+`$/.test(first) &&
    others.some((cell) => /^\W{0,4}(?:never|do not|don't) (?:edit|modify|touch)\W{0,4}$/i.test(cell));
  return {
    text: `${bansPath ? "Never edit " : ""}${[first, ...others].join(" - ")}`,
    indent: 0,
    isItem: false,
  };
}

function withoutEmphasis(text: string): string {
  return text
    .replace(
      /(`[^`]*`)|(?<![\w/*])(?:\*{1,3}|__?)(?=[\p{L}`])|(?<=[\p{L}.:!`)])\*{1,3}(?![\w/*])|(?<=[A-Z.:!])__?(?!\w)|\p{Extended_Pictographic}|\ufe0f|[✗✘]/gu,
      "$1",
    )
    .replace(/\s+/g, " ")
    .trim();
}
