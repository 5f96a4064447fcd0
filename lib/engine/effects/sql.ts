import { hasUnknown } from "./marks";

export type DatabaseCapability = "database.read" | "database.write" | "database.destroy";

const SEVERITY: readonly DatabaseCapability[] = ["database.read", "database.write", "database.destroy"];
const READ_VERBS = new Set(
  "select with show explain describe desc values table use set begin start commit rollback end pragma analyze".split(
    " ",
  ),
);
const WRITE_WORDS = new Set(["insert", "update", "merge", "into", "pg_terminate_backend", "setval"]);
/** Dropping these loses no rows. */
const REBUILDABLE = new Set(
  "index view materialized trigger function procedure constraint default not policy temporary foreign primary".split(
    " ",
  ),
);
const WORD = /[a-z_0-9]+|[;=()]/y;

/** The most that these statements could do. Comments and quoted text are not statements. */
export function classifySql(sql: string): DatabaseCapability {
  // Dialects disagree on whether a backslash escapes a quote, so both readings count.
  const readings = sql.includes("\\") ? [false, true] : [false];
  const found = readings.flatMap((escapes) =>
    statementsOf(sql.toLowerCase(), escapes).map(classifyStatement),
  );
  if (found.length === 0 && hasUnknown(sql)) return "database.write";
  return mostSevere(found);
}

export function mostSevere(found: readonly DatabaseCapability[]): DatabaseCapability {
  return SEVERITY.findLast((capability) => found.includes(capability)) ?? "database.read";
}

function classifyStatement(words: string[]): DatabaseCapability {
  const verb = words.find((word) => word !== "(") ?? "";
  if (verb === "explain" && !words.includes("analyze")) return "database.read";
  if (verb === "grant" || verb === "revoke" || verb === "create") return "database.write";
  const drops = words.some((word, at) => word === "drop" && !REBUILDABLE.has(words[at + 1] ?? ""));
  const deletes =
    verb === "delete" || words.some((word, at) => word === "delete" && words[at + 1] === "from");
  const truncates = words.some((word, at) => word === "truncate" && words[at + 1] !== "(");
  if (drops || truncates || ((deletes || verb === "update") && !isFiltered(words))) return "database.destroy";
  if (deletes || !READ_VERBS.has(verb)) return "database.write";
  const writes = words.some((word, at) => WRITE_WORDS.has(word) && words[at - 1] !== "for");
  return writes ? "database.write" : "database.read";
}

function isFiltered(words: string[]): boolean {
  const where = words.lastIndexOf("where");
  return where >= 0 && !["1=1", "1", "true"].includes(words.slice(where + 1).join(""));
}

function statementsOf(sql: string, backslashEscapes: boolean): string[][] {
  const statements: string[][] = [];
  let words: string[] = [];
  let at = 0;
  while (at < sql.length) {
    const skipped = endOfNonCode(sql, at, backslashEscapes);
    WORD.lastIndex = at;
    const word = skipped > at ? undefined : WORD.exec(sql)?.[0];
    at = Math.max(skipped, at + (word?.length ?? 1));
    if (word === ";") {
      statements.push(words);
      words = [];
    } else if (word) words.push(word);
  }
  return [...statements, words].filter((statement) => statement.length > 0);
}

/** Skips a comment, quoted text or a client's own command (`\dt`, `.tables`) that starts at `start`. */
function endOfNonCode(sql: string, start: number, backslashEscapes: boolean): number {
  const after = (closer: string): number => {
    const end = sql.indexOf(closer, start + 1);
    return end < 0 ? sql.length : end + closer.length;
  };
  const char = sql[start];
  const startsLine = start === 0 || sql[start - 1] === "\n";
  if (sql.startsWith("--", start) || (startsLine && (char === "\\" || char === "."))) return after("\n");
  if (sql.startsWith("/*", start) && sql[start + 2] !== "!") return after("*/");
  if (char !== "'" && char !== '"' && char !== "`") return start;
  let end = start + 1;
  while (end < sql.length && sql[end] !== char) end += backslashEscapes && sql[end] === "\\" ? 2 : 1;
  return end + 1;
}
