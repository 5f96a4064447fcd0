/** For each client: its events by their own names, and payloads in the form in which it sends them. */
const claudeLike = (extra) => ({
  prompt: ({ session, cwd }, prompt) => [
    "UserPromptSubmit",
    { session_id: session, transcript_path: "/t.jsonl", cwd, ...extra, prompt },
  ],
  call: ({ session, cwd }, tool_name, tool_input, id = "call-1") => [
    "PreToolUse",
    {
      session_id: session,
      transcript_path: "/t.jsonl",
      cwd,
      ...extra,
      tool_name,
      tool_input,
      tool_use_id: id,
    },
  ],
  result: ([, call], tool_response) => ["PostToolUse", { ...call, tool_response }],
  end: ({ session, cwd }) => [
    "SessionEnd",
    { session_id: session, transcript_path: "/t.jsonl", cwd, reason: "other" },
  ],
  turnEnd: "Stop",
  shell: "Bash",
  reasonOf: ({ status, stdout }) => {
    const { hookSpecificOutput, ...others } = JSON.parse(stdout);
    const { hookEventName, permissionDecision, permissionDecisionReason } = hookSpecificOutput;
    const isNative =
      hookEventName === "PreToolUse" && permissionDecision === "deny" && Object.keys(others).length === 0;
    return status === 0 && isNative && permissionDecisionReason;
  },
});

const timeOf = (id) => 1_800_000_000_000 + Number(id.replace(/\D/g, ""));

export const PAYLOADS = {
  "claude-code": claudeLike({ permission_mode: "default" }),
  codex: claudeLike({ turn_id: "turn-1", model: "a-model" }),
  "gemini-cli": {
    prompt: ({ session, cwd }, prompt) => ["BeforeAgent", { session_id: session, cwd, prompt }],
    call: ({ session, cwd }, tool_name, tool_input, id = "call-1") => [
      "BeforeTool",
      { session_id: session, cwd, timestamp: new Date(timeOf(id)).toISOString(), tool_name, tool_input },
    ],
    result: ([, call], tool_response) => [
      "AfterTool",
      { ...call, timestamp: "2027-02-01T00:00:00.000Z", tool_response },
    ],
    end: ({ session, cwd }) => ["SessionEnd", { session_id: session, cwd, reason: "exit" }],
    turnEnd: "AfterAgent",
    shell: "run_shell_command",
    reasonOf: ({ status, stdout }) =>
      status === 0 && JSON.parse(stdout).decision === "deny" && JSON.parse(stdout).reason,
  },
  "copilot-cli": {
    prompt: ({ session, cwd }, prompt) => [
      "userPromptSubmitted",
      { sessionId: session, timestamp: 1, cwd, prompt },
    ],
    call: ({ session, cwd }, toolName, toolArgs, id = "call-1") => [
      "preToolUse",
      { sessionId: session, timestamp: timeOf(id), cwd, toolName, toolArgs },
    ],
    result: ([, call], toolResult) => [
      "postToolUse",
      { ...call, timestamp: call.timestamp + 500, toolResult },
    ],
    end: ({ session, cwd }) => ["sessionEnd", { sessionId: session, timestamp: 2, cwd, reason: "user_exit" }],
    turnEnd: "agentStop",
    shell: "bash",
    reasonOf: ({ status, stdout }) =>
      status === 0 &&
      JSON.parse(stdout).permissionDecision === "deny" &&
      JSON.parse(stdout).permissionDecisionReason,
  },
  cursor: {
    prompt: ({ session, cwd }, prompt) => [
      "beforeSubmitPrompt",
      { conversation_id: session, cursor_version: "3", workspace_roots: [cwd], prompt },
    ],
    call: ({ session, cwd }, tool_name, tool_input, id = "call-1") => [
      "preToolUse",
      {
        conversation_id: session,
        cursor_version: "3",
        workspace_roots: [cwd],
        cwd: "",
        tool_name,
        tool_input,
        tool_use_id: id,
      },
    ],
    result: ([, call], output) => ["postToolUse", { ...call, tool_output: JSON.stringify(output) }],
    end: ({ session, cwd }) => ["sessionEnd", { conversation_id: session, workspace_roots: [cwd] }],
    turnEnd: "stop",
    shell: "Shell",
    reasonOf: ({ status, stdout }) =>
      status === 0 && JSON.parse(stdout).permission === "deny" && JSON.parse(stdout).agent_message,
  },
  opencode: {
    prompt: ({ session, cwd }, text) => [
      "chat.message",
      { cwd, sessionId: session, input: { sessionID: session }, output: { parts: [{ type: "text", text }] } },
    ],
    call: ({ session, cwd }, tool, args, id = "call-1") => [
      "tool.execute.before",
      {
        cwd,
        sessionId: session,
        mcpServers: ["files", "issue_tracker"],
        input: { tool, sessionID: session, callID: id },
        output: { args },
      },
    ],
    result: ([, call], output) => [
      "tool.execute.after",
      { ...call, input: { ...call.input, args: call.output.args }, output },
    ],
    end: ({ session }) => ["session.deleted", { sessionId: session }],
    turnEnd: "session.idle",
    shell: "bash",
    reasonOf: ({ status, stderr }) => status === 2 && stderr.trim(),
  },
};

export const withMembers = ([event, payload], more) => [event, { ...payload, ...more }];
