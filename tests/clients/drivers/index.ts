import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilotCli } from "./copilot-cli";
import { geminiCli } from "./gemini-cli";
import { opencode } from "./opencode";

/**
 * How to run each client without a terminal, by the name that `remit connect` knows it by.
 *
 * - `settings(modelUrl)`: the files in its home before Remit is connected.
 * - `env(modelUrl)`: its environment, beside PATH, HOME and the like.
 * - `args(prompt)`: a run in which the client itself permits every tool, so that only Remit can stop one.
 * - `askingArgs(prompt)`: a run in which it would ask before a command, and refuses since nobody can answer.
 * - `attachingArgs(prompt, file)`: a run with a file attached, where `@file` in the prompt does not do that.
 * - `workArgs`: what it needs besides the arguments that `remit work` gives it.
 * - `trustHooks(machine)`: what a person must do before the client runs a new hook.
 * - `mcp`: its own and its project's file of servers, how to `add` one there and `call` it, and what a run then needs.
 *   `list` is a call that names their tools, where the model is not sent them.
 * - `tools`: the calls that its model would make. Paths are absolute.
 * - `otherModel`: a kind of model to which it offers other tools, with what differs.
 */
export const DRIVERS = {
  "claude-code": claudeCode,
  codex,
  "gemini-cli": geminiCli,
  "copilot-cli": copilotCli,
  opencode,
};
