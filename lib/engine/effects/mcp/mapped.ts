import { onlyReads } from "../../policy/capability-traits";
import { analyseApiCall } from "../actions/api-call";
import type { ToolMapping } from "../effect";
import { analyseCommand } from "../shell/analyse-command";
import { classifySql } from "../sql";
import type { ToolCall } from "./tool-call";

/** A tool as the world model maps it. An argument that the mapping names and the call lacks makes it ask. */
export function analyseMapped(call: ToolCall, mapping: ToolMapping): void {
  const { capabilities, reads, writes, deletes, fetches, sends_to: sendsTo, commands, sql } = mapping;
  const { effects, server } = call;
  call.environment =
    call.environment === "production" ? "production" : (mapping.environment ?? call.environment);
  const texts = (names: readonly string[]): string[] =>
    names.flatMap((name) => call.text(name) ?? (call.unresolved(name, "text"), []));

  const used = [...capabilities, ...texts(sql).map(classifySql)];
  const changes =
    [writes, deletes, sendsTo, commands].some(({ length }) => length > 0) || !used.every(onlyReads);
  call.use(changes ? "write" : "read", !used.includes("mcp.write"));
  for (const name of used) if (!name.startsWith("mcp.")) effects.capability(name, server, call.environment);
  for (const name of reads) call.touch(name, ["read"]);
  for (const name of writes) call.touch(name, ["write"]);
  for (const name of deletes) call.touch(name, ["delete"], true);
  for (const url of texts(fetches)) analyseApiCall({ method: "GET", url }, effects);
  for (const url of texts(sendsTo)) analyseApiCall({ method: "POST", url }, effects);
  for (const command of texts(commands))
    analyseCommand({ command, cwd: call.text("cwd") }, call.place, effects);
}
