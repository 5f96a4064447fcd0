import { LRUCache } from "lru-cache";
import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  type Document,
  type Node,
  type Scalar,
  type YAMLError,
} from "yaml";
import { MODEL_LIMITS } from "../limits";
import type { Fault, Path, Problem } from "../problem";

/** Shared between callers: never change `document` or `value`. */
export interface ParsedYaml {
  text: string;
  document: Document.Parsed;
  /** Undefined when there are problems. */
  value: unknown;
  problems: Problem[];
  locate(fault: Fault): Problem;
}

const FREE_ALIAS_NODES = 1000;

const NEEDS_QUOTES = "Text that starts with ! or & needs quotes around all of it.";

const PLAIN_WORDS: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "YAML is indented with spaces, and this line has a tab.",
  MULTIPLE_DOCS: "A second document starts here, and there must be only one.",
  BLOCK_AS_IMPLICIT_KEY: "This is indented wrongly, or is text with “: ” in it, which needs quotes.",
};

/** What pasting from a page or a chat leaves behind. The parser's own complaint would not name it. */
const PASTED: [RegExp, string][] = [
  [/^```/m, "This line is a Markdown fence. Keep only the YAML inside it."],
  [/^[ -]*(?:[\w-]+:)?\u00A0/m, "This line has a no-break space where YAML needs a plain one."],
];

/** Without a byte-order mark, and with Unix line ends. This is the form that is stored. */
export function cleanText(text: string): string {
  return text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
}

class AliasFault extends Error {
  constructor(
    message: string,
    readonly at: number,
  ) {
    super(message);
  }
}

const childrenOf = (node: unknown): unknown[] =>
  isPair(node) ? [node.key, node.value] : isCollection(node) ? node.items : [];

const countNodes = (node: unknown): number =>
  childrenOf(node).reduce<number>((sum, child) => sum + countNodes(child), 1);

/** The parser's own check for duplicates takes quadratic time, and it takes the `!` of `! a` for a tag. */
function checkNodes(node: unknown, refuse: (message: string, position: number) => unknown): void {
  if (isNode(node) && node.tag === "!") refuse(NEEDS_QUOTES, node.range?.[0] ?? 0);
  if (isMap(node)) {
    const seen = new Set<string>();
    for (const { key } of node.items) {
      // A merge key is a symbol, and may be repeated.
      if (!isScalar(key) || typeof key.value === "symbol") continue;
      if (seen.has(String(key.value)))
        refuse("This key is a duplicate: keys must be unique.", key.range?.[0] ?? 0);
      seen.add(String(key.value));
    }
  }
  for (const child of childrenOf(node)) checkNodes(child, refuse);
}

/** Measures the document as its aliases would expand it, without expanding them. */
function assertAliasesAreTame({ contents }: Document.Parsed, chars: number): void {
  const weightOf = (node: unknown): number =>
    isScalar(node) && typeof node.value === "string" ? 1 + Math.floor(node.value.length / 100) : 1;
  let allowance = FREE_ALIAS_NODES + MODEL_LIMITS.aliasGrowth * (countNodes(contents) + chars / 100);
  const sizes = new Map<string, number>();
  function measure(node: unknown): number {
    if (isAlias(node)) {
      const size = sizes.get(node.source);
      const fault = (what: string): Error =>
        new AliasFault(`The alias *${node.source} ${what}.`, node.range?.[0] ?? 0);
      if (size === undefined) throw fault("has no anchor before it");
      if (size === Infinity) throw fault("lies inside its own anchor");
      if ((allowance -= size) < 0)
        throw fault(`would make the document over ${MODEL_LIMITS.aliasGrowth} times its own size`);
      return size;
    }
    const anchor = isNode(node) ? node.anchor : undefined;
    if (anchor) sizes.set(anchor, Infinity);
    const size = childrenOf(node).reduce<number>((sum, child) => sum + measure(child), weightOf(node));
    if (anchor) sizes.set(anchor, size);
    return size;
  }
  measure(contents);
}

/** Where the value's character at `offset` was typed. Folding changes only white space, so the rest is counted. */
function positionIn(text: string, scalar: Scalar, offset: number): number {
  const [start = 0, end = 0] = scalar.range ?? [];
  const isBlock = scalar.type?.startsWith("BLOCK");
  let at = isBlock ? text.indexOf("\n", start) : scalar.type === "PLAIN" ? start : start + 1;
  let left = String(scalar.value).slice(0, offset).replace(/\s/g, "").length;
  for (; at < end - 1; at++) if (/\S/.test(text.charAt(at)) && left-- === 0) break;
  return at;
}

/** The start of what `path` names, or of the nearest thing around it that is there. */
function positionOf(text: string, { contents }: Document.Parsed, path: Path, offset?: number): number {
  let node: unknown = contents;
  let at = contents?.range[0] ?? 0;
  for (const step of path) {
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && String(key.value) === String(step))
      : undefined;
    const next: unknown = isSeq(node) ? node.items[Number(step)] : pair?.value;
    const marker = (pair?.key ?? next) as Node | undefined;
    if (!marker?.range) return at;
    [at, node] = [marker.range[0], next];
  }
  return offset !== undefined && isScalar(node) ? positionIn(text, node, offset) : at;
}

function parse(text: string): ParsedYaml {
  const lineCounter = new LineCounter();
  const at = (position: number): Pick<Problem, "line" | "column"> => {
    const { line, col } = lineCounter.linePos(position);
    return { line: Math.max(line, 1), column: col };
  };
  const problems: Problem[] = [];
  const refuse = (message: string, position: number): unknown =>
    problems.length < MODEL_LIMITS.listedProblems &&
    problems.push({ severity: "error", check: "syntax", message, ...at(position) });

  const isTooLong = text.length > MODEL_LIMITS.modelChars;
  const options = { merge: true, schema: "core", resolveKnownTags: false, prettyErrors: false } as const;
  const document = parseDocument(isTooLong ? "" : text, {
    lineCounter,
    logLevel: "error",
    uniqueKeys: false,
    ...options,
  });
  if (isTooLong) refuse(`The document is longer than ${MODEL_LIMITS.modelChars} characters.`, 0);
  if (!isTooLong && text.includes("\0")) refuse("There is a NUL character here.", text.indexOf("\0"));
  // After one slip in the layout, the parser's other complaints only follow from it.
  const [first] = document.errors;
  const pasted = first && PASTED.find(([pattern]) => pattern.test(text));
  if (pasted) refuse(pasted[1], text.search(pasted[0]));
  for (const { code, message, pos } of document.errors.filter(
    (each) => (each === first && !pasted) || each.code === "TAB_AS_INDENT",
  ))
    refuse(
      message.startsWith("Tags and anchors") ? NEEDS_QUOTES : (PLAIN_WORDS[code] ?? `${message}.`),
      pos[0],
    );
  // The parser drops such a tag silently, which would turn `when: !a` into its opposite.
  for (const { code, pos } of document.warnings)
    if (code === "TAG_RESOLVE_FAILED" && !first) refuse(NEEDS_QUOTES, pos[0]);

  let value: unknown;
  try {
    if (!first) checkNodes(document.contents, refuse);
    if (problems.length === 0) assertAliasesAreTame(document, text.length);
    if (problems.length === 0) value = document.toJS({ maxAliasCount: -1 });
  } catch (fault) {
    if (fault instanceof RangeError) refuse("The document is nested too deeply.", 0);
    else refuse((fault as Error).message, fault instanceof AliasFault ? fault.at : 0);
  }
  return {
    text,
    document,
    value,
    problems,
    locate: ({ path, offset, ...problem }) =>
      path ? { ...problem, ...at(positionOf(text, document, path, offset)) } : problem,
  };
}

/** A change reads the same few texts several times over. */
const recent = new LRUCache<string, ParsedYaml>({ max: 4, ttl: 60_000, memoMethod: (text) => parse(text) });

export function parseYaml(text: string): ParsedYaml {
  return recent.memo(cleanText(text));
}
