import type { ClientName } from "../clients";
import type { Answer } from "./answers";
import type { Payload } from "./read-payload";

/** The events at which a client shows its model what the hook adds. At any other, no rules are asked for. */
const SHOWN_AT: Record<ClientName, readonly string[]> = {
  "claude-code": ["UserPromptSubmit", "PostToolUse", "PostToolUseFailure"],
  codex: ["UserPromptSubmit", "PostToolUse"],
  "gemini-cli": ["BeforeAgent", "AfterTool"],
  "copilot-cli": ["userPromptSubmitted", "postToolUse"],
  cursor: ["postToolUse"],
  opencode: ["chat.message", "tool.execute.after"],
};

export function showsContext(client: ClientName, event: string, payload: Payload): boolean {
  // OpenCode's plugin is a copy, and an older one does not read what the hook prints.
  return SHOWN_AT[client].includes(event) && (client !== "opencode" || payload.takesContext === true);
}

function membersFor(client: ClientName, event: string, text: string): object {
  if (client === "cursor") return { additional_context: text };
  if (client === "copilot-cli" || client === "opencode") return { additionalContext: text };
  return { hookSpecificOutput: { hookEventName: event, additionalContext: text } };
}

/** Nothing when the server's answer has neither rules nor a notice. */
export function rulesAsContext(
  client: ClientName,
  event: string,
  { rules, notice }: Payload,
): Answer | undefined {
  const texts = [(Object(rules) as Payload).text, notice].filter((text) => typeof text === "string");
  return texts.length > 0
    ? { status: 0, stdout: JSON.stringify(membersFor(client, event, texts.join("\n\n"))) }
    : undefined;
}
