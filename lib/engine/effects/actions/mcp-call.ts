import type { ActionOf } from "../../action";
import type { CapabilityName } from "../capabilities";
import type { FileAccess, Place } from "../effect";
import type { EffectList } from "../effect-list";
import { environmentOf } from "../environment";
import { excerpt, withoutForgedMarks } from "../marks";
import { looksLikeFile, placedPath } from "../paths";
import { analyseCommand } from "../shell/analyse-command";
import { classifySql } from "../sql";
import { analyseApiCall } from "./api-call";
import { touchNamedFile } from "./named-file";

type McpCall = ActionOf<"mcp_call">["parameters"];
type PathArguments = Readonly<Record<string, readonly FileAccess[]>>;

const READS: PathArguments = { path: ["read"] };
const WRITES: PathArguments = { path: ["write"] };

/** The reference filesystem server's tools, and what each does to the paths in its arguments. */
const FILESYSTEM_TOOLS = new Map<string, PathArguments>([
  ["read_file", READS],
  ["read_text_file", READS],
  ["read_media_file", READS],
  ["read_multiple_files", { paths: ["read"] }],
  ["list_directory", READS],
  ["list_directory_with_sizes", READS],
  ["directory_tree", READS],
  ["search_files", READS],
  ["get_file_info", READS],
  ["write_file", WRITES],
  ["edit_file", WRITES],
  ["create_directory", WRITES],
  ["move_file", { source: ["read", "delete"], destination: ["write"] }],
]);

const SQL_OPENING =
  /^(?:drop\s+(?:table|database|schema)|delete\s+from|truncate\s+table|insert\s+into|alter\s+table|update\s+\S+\s+set)\s/i;
const READ_VERB =
  /\b(?:get|list|read|search|find|fetch|query|describe|show|view|lookup|inspect|resolve|count|status|diff|log|logs|snapshot|screenshot|think|sequentialthinking)\b/;
const WRITE_VERB =
  /\b(?:create|update|delete|remove|write|edit|set|add|put|post|patch|send|drop|insert|upsert|merge|push|run|exec|execute|apply|move|rename|replace|reset|clear|purge|destroy|terminate|truncate|upload|publish|deploy|cancel|close|mark|archive|restart|stop|start|kill|approve|revoke|grant)\b/;

const LOOKS_AT_PAGE =
  /^(?:browser (?:navigate(?: back)?|console messages|network requests|wait for|resize|hover)|navigate page)$/;
const REVEALS_SECRET = /\b(?:get|read|fetch|show) (?:secret|secret value|password|credentials?)$/;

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

export function analyseMcpCall(call: McpCall, place: Place, effects: EffectList): void {
  if (analyseFilesystemTool(call, place, effects)) return;
  const text = (name: string): string | undefined => {
    const value = call.arguments[name];
    return typeof value === "string" ? withoutForgedMarks(value) : undefined;
  };
  const words = wordsOf(call.tool);
  const query = text("query") ?? text("statement");
  const isSql = speaksSql(`${wordsOf(call.server)} ${words}`) || SQL_OPENING.test(query?.trimStart() ?? "");
  const sql = text("sql") ?? (isSql && !/\bsearch\b/.test(words) ? query : undefined);
  const database = sql === undefined ? undefined : classifySql(sql);
  const reads = database ? database === "database.read" : onlyReads(words);
  const places = ["environment", "env", "context", "namespace", "database", "project"].map(
    (name) => text(name) ?? "",
  );
  const environment = environmentOf([call.server, ...places], place.environments);
  const target = `${call.server}/${call.tool}`;

  // The target is matched against grants, so it is never shortened.
  effects.add({
    kind: "capability",
    name: reads ? "mcp.read" : "mcp.write",
    target,
    ...(environment && { environment }),
  });
  const sharper =
    database ??
    (reads ? undefined : SHARPER.find(([verb, noun]) => verb.test(words) && noun.test(words))?.[2]);
  if (sharper) effects.capability(sharper, call.server, environment);
  if (reads && REVEALS_SECRET.test(words)) effects.capability("secret.read", call.server);

  const url = text("url");
  if (url && /^(?:https?|file):/i.test(url))
    analyseApiCall({ method: text("method") ?? "GET", url }, effects);
  const command = text("command");
  if (command && /\b(?:run|exec|execute|shell|bash|terminal|process)\b/.test(words)) {
    analyseCommand({ command, cwd: text("cwd") }, place, effects);
  }
  const path = text("path") ?? text("file_path") ?? text("filePath");
  if (path && /^(?:delete|remove) (?:file|directory|folder)$/.test(words)) {
    touchNamedFile(effects, "delete", placedPath(path, place), !words.endsWith("file"));
  } else if (path && /^[/~]/.test(path) && /\bfile\b/.test(words) && !("repo" in call.arguments)) {
    // A relative path, or one in a hosted repository, need not be on this machine.
    touchNamedFile(effects, reads ? "read" : "write", placedPath(path, place));
  }
}

/** False when the call is not one of the filesystem server's, or lacks the arguments that would make it one. */
function analyseFilesystemTool(
  { tool, arguments: given }: McpCall,
  place: Place,
  effects: EffectList,
): boolean {
  const parameters = Object.entries(FILESYSTEM_TOOLS.get(tool) ?? {});
  if (!parameters.some(([name]) => name in given)) return false;
  for (const [name, accesses] of parameters) {
    for (const path of [given[name]].flat()) {
      if (typeof path !== "string" || path === "" || path.includes("\0")) {
        effects.unknown("unresolved", `call ${excerpt(tool)} with a ${name} that is not a path`);
        continue;
      }
      const recursive = tool === "move_file" && !looksLikeFile(path);
      for (const access of accesses) touchNamedFile(effects, access, placedPath(path, place), recursive);
    }
  }
  return true;
}

/** After a leading `get` or `list`, a word such as `run` or `merge` is a noun, unless a second verb is joined on. */
function onlyReads(words: string): boolean {
  if (/^(?:get|list|search|describe) /.test(words) && !/\b(?:and|or|then)\b/.test(words)) return true;
  return LOOKS_AT_PAGE.test(words) || (READ_VERB.test(words) && !WRITE_VERB.test(words));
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
