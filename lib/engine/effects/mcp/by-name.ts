import { analyseApiCall } from "../actions/api-call";
import { touchNamedFile } from "../actions/named-file";
import type { CapabilityName } from "../capabilities";
import { analyseCommand } from "../shell/analyse-command";
import { classifySql } from "../sql";
import { nameOnlyReads } from "./reading-names";
import type { ToolCall } from "./tool-call";

const SQL_OPENING =
  /^(?:drop\s+(?:table|database|schema)|delete\s+from|truncate\s+table|insert\s+into|alter\s+table|update\s+\S+\s+set)\s/i;
/** In GraphQL, Cypher, SPARQL and MongoDB's shell. */
const CHANGING_QUERY =
  /^[ \t]*mutation\b|\b(?:create|merge) ?\(|[)\]]\s+(?:(?:detach )?delete|set|remove)\s|\bdetach delete\b|\b(?:insert|delete) (?:data|where|\{)|\.(?:drop|delete|insert|update|remove|replace)\w{0,12}\(/im;
const REVEALS_SECRET =
  /\b(?:get|read|fetch|show) (?:secret|secret value|password|credentials?|env|environment variables)$/;

/** For a tool that changes something: the first row whose two patterns both match its words. */
const SHARPER: readonly (readonly [verb: RegExp, noun: RegExp, CapabilityName])[] = [
  [/\bmerge\b/, /\bpull request\b|\bmerge merge request\b|\bpr\b/, "forge.merge"],
  [/\bdelete\b/, /\brepo(?:sitory)?$/, "forge.admin"],
  [/\b(?:drop|truncate|delete)\b/, /\b(?:database|table|collection)$/, "database.destroy"],
  [
    /\b(?:delete|destroy|terminate)\b/,
    /\b(?:cluster|namespace|instance|bucket|volume|stack)s?\b/,
    "infrastructure.destroy",
  ],
  [/\bdeploy\b/, /./, "release.deploy"],
];

/** A guess, for a tool with no mapping. What the tool says of itself can make it a change, and never a read. */
export function analyseByName(call: ToolCall): void {
  const { effects, environment, place, server } = call;
  const words = wordsOf(call.tool);
  const query = call.text("query", "statement", "cypher");
  const isSql = speaksSql(`${wordsOf(server)} ${words}`) || SQL_OPENING.test(query?.trimStart() ?? "");
  const sql = call.text("sql") ?? (isSql && !/\bsearch\b/.test(words) ? query : undefined);
  const database = sql === undefined ? undefined : classifySql(sql);
  const reads = database
    ? database === "database.read"
    : nameOnlyReads(words, wordsOf(server)) &&
      (/\bsearch\b/.test(words) || !CHANGING_QUERY.test(query ?? ""));

  call.use(reads && !call.action.hints?.changes ? "read" : "write");
  const sharper =
    database ??
    (reads ? undefined : SHARPER.find(([verb, noun]) => verb.test(words) && noun.test(words))?.[2]);
  if (sharper) effects.capability(sharper, server, environment);
  if (reads && REVEALS_SECRET.test(words)) effects.capability("secret.read", server);

  const url = call.text("url");
  if (url && /^(?:https?|file):/i.test(url))
    analyseApiCall({ method: call.text("method") ?? "GET", url }, effects);
  const command = call.text("command");
  if (command && /\b(?:run|exec|execute|shell|bash|terminal|process)\b/.test(words)) {
    analyseCommand({ command, cwd: call.text("cwd") }, place, effects);
  }
  const path = call.text("path", "file_path", "filePath");
  if (path && /^(?:delete|remove) (?:file|directory|folder)$/.test(words)) {
    for (const placed of call.placesOf(path))
      touchNamedFile(effects, "delete", placed, !words.endsWith("file"));
  } else if (path && /^[/~]/.test(path) && /\bfile\b/.test(words) && !("repo" in call.given)) {
    // A relative path, or one in a hosted repository, need not be on this machine.
    for (const placed of call.placesOf(path)) touchNamedFile(effects, reads ? "read" : "write", placed);
  }
}

function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, " ");
}

function speaksSql(words: string): boolean {
  return /sql|postgres|supabase|snowflake|bigquery|clickhouse|\b(?:db|pg|database|migration)\b|(?:\bwrite|\bread|\bexecute|\brun) query$/.test(
    words,
  );
}
