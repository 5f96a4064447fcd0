import { patchedPaths } from "./effects/patch";
import { POWERS, type Power } from "./plans/role-names";

/** Completes "The agent asked to …". It takes an action as sent or as recorded; `show` presents its own text. */
export function describeAction(
  { type, parameters }: { type: string; parameters: Record<string, unknown> },
  show: (text: string) => string,
): string {
  const given = (name: string): string => (typeof parameters[name] === "string" ? parameters[name] : "");
  if (type === "command_execution") return `run ${show(given("command"))}`;
  if (type === "file_patch") return `patch ${show(given("path") || patchedPaths(given("patch")))}`;
  if (type.startsWith("file_")) return `${type.slice("file_".length)} ${show(given("path"))}`;
  if (type === "api_call") return `call ${show(`${given("method")} ${given("url")}`)}`;
  if (type === "mcp_call") return `use the tool ${show(`${given("server")}/${given("tool")}`)}`;
  if (type === "other" && Object.hasOwn(POWERS, given("power"))) return POWERS[given("power") as Power];
  return given("tool") ? `use the tool ${show(given("tool"))}` : "use another tool";
}
