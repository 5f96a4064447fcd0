import { shellQuote } from "../../shell-quote";
import { analyseCommand } from "../shell/analyse-command";
import type { ToolCall, ToolFamily } from "./tool-call";

type Words = (call: ToolCall) => unknown[];

const named =
  (verb: string, ...names: string[]): Words =>
  ({ given }) => [...verb.split(" "), ...names.flatMap((name) => given[name] ?? [])];

/** The reference git server's tools, as the commands that they stand for. */
const READING = new Map<string, Words>([
  ["git_status", named("status")],
  ["git_diff_unstaged", named("diff")],
  ["git_diff_staged", named("diff --cached")],
  ["git_diff", named("diff", "target")],
  ["git_log", named("log")],
  ["git_show", named("show", "revision")],
  ["git_branch", named("branch --list")],
]);
const CHANGING = new Map<string, Words>([
  ["git_add", named("add --", "files")],
  ["git_commit", named("commit -m", "message")],
  ["git_reset", named("reset")],
  ["git_create_branch", named("branch", "branch_name", "base_branch")],
  ["git_checkout", named("checkout", "branch_name")],
  ["git_init", named("init")],
]);

/** Other servers use these names too, with further arguments, such as a reset's `mode`, that change what they do. */
const ARGUMENTS = new Set(
  "repo_path target revision files message branch_name base_branch branch_type contains not_contains context_lines max_count start_timestamp end_timestamp".split(
    " ",
  ),
);

export const gitTools: ToolFamily = (call) => {
  const wordsOf = READING.get(call.tool) ?? CHANGING.get(call.tool);
  const repository = call.text("repo_path");
  if (!wordsOf || !repository || !Object.keys(call.given).every((name) => ARGUMENTS.has(name))) return false;
  const words = wordsOf(call);
  if (!words.every((word) => typeof word === "string")) return false;

  call.use(READING.has(call.tool) ? "read" : "write", true);
  for (const cwd of call.placesOf(repository))
    analyseCommand({ command: `git ${words.map(shellQuote).join(" ")}`, cwd }, call.place, call.effects);
  return true;
};
