// The hook program loads this, so it imports nothing.

/** What an event means to Remit: a person's prompt, a tool call, its result, or the end of the conversation. */
export type Moment = "prompt" | "call" | "result" | "end";

export interface Client {
  title: string;
  /** The events that `remit connect` subscribes to, by the client's own names. */
  events: Readonly<Record<string, Moment>>;
  /** Understood too, for hooks that were set up by hand. */
  otherEvents?: Readonly<Record<string, Moment>>;
  /** How long the client gives a hook whose settings name no timeout. */
  defaultTimeoutSeconds: number;
}

const CLAUDE_EVENTS = {
  UserPromptSubmit: "prompt",
  PreToolUse: "call",
  PostToolUse: "result",
  SessionEnd: "end",
} as const;

const TABLE = {
  "claude-code": {
    title: "Claude Code",
    events: { ...CLAUDE_EVENTS, PostToolUseFailure: "result" },
    defaultTimeoutSeconds: 600,
  },
  codex: { title: "Codex", events: CLAUDE_EVENTS, defaultTimeoutSeconds: 600 },
  "gemini-cli": {
    title: "Gemini CLI",
    events: { BeforeAgent: "prompt", BeforeTool: "call", AfterTool: "result", SessionEnd: "end" },
    defaultTimeoutSeconds: 60,
  },
  "copilot-cli": {
    title: "Copilot CLI",
    events: {
      userPromptSubmitted: "prompt",
      preToolUse: "call",
      postToolUse: "result",
      postToolUseFailure: "result",
      sessionEnd: "end",
    },
    otherEvents: { ...CLAUDE_EVENTS, PostToolUseFailure: "result" },
    defaultTimeoutSeconds: 30,
  },
  cursor: {
    title: "Cursor",
    events: {
      beforeSubmitPrompt: "prompt",
      preToolUse: "call",
      postToolUse: "result",
      postToolUseFailure: "result",
      sessionEnd: "end",
    },
    otherEvents: {
      beforeShellExecution: "call",
      beforeMCPExecution: "call",
      beforeReadFile: "call",
      afterShellExecution: "result",
      afterMCPExecution: "result",
    },
    // Cursor does not state its default, so the shortest of the others' is assumed.
    defaultTimeoutSeconds: 30,
  },
  opencode: {
    title: "OpenCode",
    events: {
      "chat.message": "prompt",
      "tool.execute.before": "call",
      "tool.execute.after": "result",
      "session.deleted": "end",
    },
    // It sets no limit; Remit's plugin does.
    defaultTimeoutSeconds: 3600,
  },
} as const satisfies Record<string, Client>;

export type ClientName = keyof typeof TABLE;
export const CLIENTS: Readonly<Record<ClientName, Client>> = TABLE;
export const CLIENT_NAMES = Object.keys(TABLE) as ClientName[];

export function isClientName(name: string): name is ClientName {
  return Object.hasOwn(TABLE, name);
}

export function momentOf(client: ClientName, event: string): Moment | undefined {
  const { events, otherEvents = {} } = CLIENTS[client];
  return [events, otherEvents].find((known) => Object.hasOwn(known, event))?.[event];
}
