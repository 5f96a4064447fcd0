// What each kind of tool does, as an action. Search tools become the commands that do the same, so that one
// analysis covers both.
import type { Action } from "../../../engine/action";
import { shellQuote } from "../../../engine/shell-quote";
import type { ToolInput } from "./tool-input";

/** Gives nothing when the call turns out not to be of its kind. */
export type ToolKind = (input: ToolInput) => Action | undefined;

const quote = (word: string): string => (/^[\w/.:@%+,-]+$/.test(word) ? word : shellQuote(word));

/** Keeps a leading `~` outside the quotes, where a shell expands it. */
const quotePath = (path: string): string =>
  path === "~" ? path : path.startsWith("~/") ? `~/${quote(path.slice(2))}` : quote(path);

function run(words: string[], cwd: string): Action {
  return { type: "command_execution", parameters: { command: words.join(" "), cwd } };
}

function searchedPaths(input: ToolInput): string[] {
  const named = input.texts("path", "paths", "dir_path", "file_path", "target_directory");
  return named.length > 0 ? named.map((path) => quotePath(input.place(path))) : ["."];
}

function fetchAll(urls: string[], cwd: string): Action | undefined {
  const [url, ...others] = new Set(
    urls.map((each) => (/^[a-z][\w+.-]*:\//i.test(each) ? each : `https://${each}`)),
  );
  if (url === undefined) return undefined;
  if (others.length > 0) return run(["curl", ...[url, ...others].map(quote)], cwd);
  return { type: "api_call", parameters: { method: "GET", url } };
}

export const shell: ToolKind = (input) => {
  const words = Array.isArray(input.members.command) ? input.texts("command").map(quote) : undefined;
  const command = input.required("command", words?.join(" ") ?? input.text("command", "cmd"));
  return run([command], input.folder("dir_path", "directory", "workdir", "working_directory", "cwd"));
};

/** For a tool that runs a command only when it is given one. */
export const optionalShell: ToolKind = (input) => (input.text("command") ? shell(input) : undefined);

/** What is typed into a running shell is judged as a command, since it may be one. */
export const typeIntoShell: ToolKind = (input) => {
  const typed = input.text("input", "chars")?.replaceAll("{enter}", "\n");
  return typed?.trim() ? run([typed], input.cwd) : undefined;
};

export const read: ToolKind = (input) => ({ type: "file_read", parameters: { path: input.path() } });

export const remove: ToolKind = (input) => ({ type: "file_delete", parameters: { path: input.path() } });

export const write: ToolKind = (input) => ({
  type: "file_write",
  parameters: { path: input.path(), content: input.text("content", "contents", "file_text") },
});

export const edit: ToolKind = (input) => {
  const edits = (input.list("edits") ?? [input]).map((each) => ({
    from: each.text("old_string", "old_str", "oldString") ?? "",
    to: each.text("new_string", "new_str", "newString", "new_source", "code") ?? "",
  }));
  return { type: "file_write", parameters: { path: input.path(), edits } };
};

/** One tool whose `command` says whether it views, creates or edits. */
export const editor: ToolKind = (input) => {
  const command = input.text("command");
  return (command === "view" ? read : command === "create" ? write : edit)(input);
};

/** Edits in several files are one action, as a patch is. */
export const editMany: ToolKind = (input) => {
  const lines = (input.list("replacements") ?? []).flatMap((each) => [
    `*** Update File: ${each.path()}`,
    ...(each.text("oldString") ?? "").split("\n").map((line) => `-${line}`),
    ...(each.text("newString") ?? "").split("\n").map((line) => `+${line}`),
  ]);
  return {
    type: "file_patch",
    parameters: { patch: input.required("replacements", lines.join("\n")), cwd: input.cwd },
  };
};

export const patch: ToolKind = (input) => {
  const text =
    typeof input.given === "string" ? input.given : input.text("command", "patchText", "patch", "input");
  return { type: "file_patch", parameters: { patch: input.required("patch", text), cwd: input.cwd } };
};

export const search: ToolKind = (input) => {
  const globs = input.texts("glob", "include", "include_pattern").flatMap((glob) => ["--glob", quote(glob)]);
  return run(
    ["rg", ...globs, "-e", quote(input.text("pattern") ?? ""), "--", ...searchedPaths(input)],
    input.cwd,
  );
};

export const findFiles: ToolKind = (input) =>
  run(
    ["find", ...searchedPaths(input), "-path", quote(input.text("pattern", "glob_pattern") ?? "*")],
    input.cwd,
  );

export const listFolder: ToolKind = (input) => run(["ls", ...searchedPaths(input)], input.cwd);

export const readMany: ToolKind = (input) => {
  // Wildcards stay outside the quotes, so that they are judged as the files that they could match.
  const patterns = input
    .texts("include", "paths")
    .map((path) => input.place(path).replace(/[^*?{},[\]]+/g, quotePath));
  return run(["grep", "-r", "''", "--", input.required("path", patterns.join(" "))], input.cwd);
};

export const fetchPage: ToolKind = (input) => {
  const named = input.texts("url", "urls");
  const inPrompt = input.text("prompt")?.match(/\b(?:https?|file):\/\/[^\s<>"']*[^\s<>"'.,;:!?)]/gi) ?? [];
  return fetchAll(named.length > 0 ? named : inPrompt, input.cwd);
};
