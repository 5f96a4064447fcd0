import type { IncomingHttpHeaders } from "node:http";
import { DEFAULT_SESSION, type Caller } from "../../features/gateway/standing";
import { sessionIdSchema } from "../../features/intents/assess-request";
import { invalidField } from "../../features/use-case/parse-input";

/** Claude Code's, Codex's and OpenCode's, each equal to the id that its hooks give. Remit's own comes last. */
const SESSION_HEADERS = [
  "x-claude-code-session-id",
  "session-id",
  "session_id",
  "x-opencode-parent-session-id",
  "x-opencode-session-id",
  "x-session-id",
  "x-remit-session",
];
/** Codex and OpenCode send their session's id here too, except from a subagent. */
const SUBAGENT_HEADERS = ["x-claude-code-agent-id", "thread-id", "x-opencode-session-id"];

function firstOf(headers: IncomingHttpHeaders, names: readonly string[]): string | undefined {
  const name = names.find((each) => headers[each]);
  if (name === undefined) return undefined;
  const { data, error } = sessionIdSchema.safeParse(headers[name]);
  if (error) throw invalidField(`The header ${name}`, error.issues[0]?.message ?? "is not valid");
  return data;
}

export function identifySession(headers: IncomingHttpHeaders): Pick<Caller, "sessionName" | "subagent"> {
  const sessionName = firstOf(headers, SESSION_HEADERS) ?? DEFAULT_SESSION;
  const subagent = firstOf(headers, SUBAGENT_HEADERS);
  return { sessionName, subagent: subagent === sessionName ? undefined : subagent };
}
