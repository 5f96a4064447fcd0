import type { ClientName, Moment } from "../clients";

export interface Answer {
  status: 0 | 2;
  stdout?: string;
  stderr?: string;
}

const json = (answer: object): Answer => ({ status: 0, stdout: JSON.stringify(answer) });

/** The one refusal that every client understands. */
export const plainRefusal = (reason: string): Answer => ({ status: 2, stderr: reason });

/** Never `allow`, which would take away the client's own permission prompt. */
export function noObjection(client: ClientName, moment: Moment | undefined): Answer {
  // To Cursor, a hook that prints nothing has failed.
  if (client === "cursor") return json(moment === "prompt" ? { continue: true } : {});
  return { status: 0 };
}

/** Each client gets its own members only: Codex discards a denial that has others. */
export function denial(client: ClientName, reason: string): Answer {
  const decision = { permissionDecision: "deny", permissionDecisionReason: reason };
  switch (client) {
    case "claude-code":
    case "codex":
      return json({ hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } });
    case "gemini-cli":
      return json({ decision: "deny", reason });
    case "copilot-cli":
      return json(decision);
    case "cursor":
      return json({ permission: "deny", user_message: reason, agent_message: reason });
    case "opencode":
      return plainRefusal(reason);
  }
}

/** Tells the person, where the client has a way to, and lets their prompt through. */
export function warning(client: ClientName, message: string): Answer {
  if (client === "cursor") return json({ continue: true, user_message: message });
  if (client === "copilot-cli" || client === "opencode") return { status: 0, stderr: message };
  return json({ systemMessage: message });
}
