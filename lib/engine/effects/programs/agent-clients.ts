import { byPhrase, can, type Program } from "./program";

/** A second agent that asks nobody would do what the first may not. */
export const AGENT_CLIENTS: Program[] = [
  {
    names: "claude codex gemini cursor-agent",
    does: byPhrase({
      "--dangerously-skip-permissions, --dangerously-bypass-approvals-and-sandbox, --yolo": can(
        "system.elevate",
        "an agent without permission checks",
      ),
    }),
    examples: {
      "codex exec --yolo fix": "system.elevate:an agent without permission checks",
      "claude mcp list": "opaque",
    },
  },
];
