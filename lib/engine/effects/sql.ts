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
/** An unknown stretch is a word too: as a statement's verb, it could be any. */
const WORD = /[a-z_0-9]+|[;=()\uFDD0-\uFDD3]/y;
/** A client's own commands that run a file, a query's result or a program, or that load rows. */
const CLIENT_WRITE = /\\(?:(?:ir?|include\w*|gexec|copy)\b|[!.] )|^\.(?:read|import|restore|shell|system)\b/m;

/** The most that these statements could do. Comments and quoted text are not statements. */
export function classifySql(sql: string): DatabaseCapability {
  // Only in MySQL does a backslash escape a quote and `#` start a comment, so both readings count.
  const readings = /[\\#]/.test(sql) ? [false, true] : [false];
  const found = readings.flatMap((asMysql) =>
    statementsOf(sql.toLowerCase(), asMysql).map(classifyStatement),
  );
  if (CLIENT_WRITE.test(sql)) found.push("database.write");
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

/** Whether the update or delete has a condition of its own. A subquery's narrows nothing. */
function isFiltered(words: string[]): boolean {
  const start = words.findIndex((word) => word === "delete" || word === "update");
  let depth = 0;
  const where = words.findIndex((word, at) => {
    if (at > start) depth += word === "(" ? 1 : word === ")" ? -1 : 0;
    return at > start && depth === 0 && word === "where";
  });
  return where >= 0 && !["1=1", "1", "true"].includes(words.slice(where + 1).join(""));
}

function statementsOf(sql: string, asMysql: boolean): string[][] {
  const statements: string[][] = [];
  let words: string[] = [];
  let at = 0;
  while (at < sql.length) {
    const skipped = endOfNonCode(sql, at, asMysql);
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
function endOfNonCode(sql: string, start: number, asMysql: boolean): number {
  const after = (closer: string): number => {
    const end = sql.indexOf(closer, start + 1);
    return end < 0 ? sql.length : end + closer.length;
  };
  const char = sql[start];
  const startsLine = start === 0 || sql[start - 1] === "\n";
  if (sql.startsWith("--", start) || (startsLine && (char === "\\" || char === "."))) return after("\n");
  if (asMysql && char === "#") return after("\n");
  if (sql.startsWith("/*", start) && sql[start + 2] !== "!") return after("*/");
  if (char !== "'" && char !== '"' && char !== "`") return start;
  let end = start + 1;
  while (end < sql.length && sql[end] !== char) end += asMysql && sql[end] === "\\" ? 2 : 1;
  return end + 1;
}
