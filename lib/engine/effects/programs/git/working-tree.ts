import { ANY_PATH, hasWildcard, TOKEN } from "../../marks";
import { PART } from "../../parts";
import { UNCOMMITTED_DIFF } from "../../patch";
import type { Call } from "../../shell/call";
import { discards, discardsOnly, fileParts, local, overwrites, pathspec } from "./shared";

/** Without `--`, only its shape tells a path from a branch. `v1.2` and `release/2.x` are branches. */
function looksLikePath(word: string): boolean {
  if (hasWildcard(word.replaceAll(TOKEN, "")) || /^[.:*]|\/$|^\//.test(word)) return true;
  if (/^(?:fix|bugfix|hotfix|feat|chore|dependabot|renovate|origin|upstream)\//.test(word)) return false;
  if (/^(?:src|lib|apps?|packages|pkg|cmd|internal|tests)\//.test(word)) return true;
  return /\.(?!x$)[a-z][a-z0-9]{0,9}$|(?:^|\/)(?:(?:Make|Docker|Gem|Rake)file|LICENSE|README|src|lib|tests?)$/.test(
    word,
  );
}

/** `-B main origin/main` moves an existing branch off its own commits. Any other name is taken to be new. */
export function resetsTrunk(call: Call, ...options: string[]): void {
  if (call.operands.length > 0 && /^(?:main|master|develop|trunk)$/.test(call.value(...options) ?? ""))
    discards(call);
}

export function checkout(call: Call): void {
  resetsTrunk(call, "-B");
  const { operands, dashesAt } = call;
  if (call.has("-f", "--force", "-p", "--patch", "--pathspec-from-file")) discards(call);
  const [first = "", ...rest] = operands;
  const branches = call.has("-b", "-B", "--orphan", "-t", "--track", "--detach");
  const paths =
    dashesAt !== undefined
      ? operands.slice(dashesAt)
      : branches
        ? []
        : looksLikePath(first)
          ? operands
          : rest;
  // Taking one side of a conflict loses nothing that is not in a commit.
  if (call.has("--ours", "--theirs")) {
    local(call);
    for (const path of paths) if (path !== ".") call.write(pathspec(path));
  } else if (paths.length > 0) overwrites(call, paths);
  else if (!call.has("-f", "--force")) local(call);
}

export function restore(call: Call): void {
  if (call.has("-S", "--staged") && !call.has("-W", "--worktree")) local(call);
  else overwrites(call, call.operands);
}

export function clean(call: Call): void {
  const named = fileParts(call, call.operands);
  const kinds = call.has("-x", "-X") ? [PART.untracked, PART.ignored] : [PART.untracked];
  discardsOnly(named.length > 0 ? named : kinds)(call);
}

export function remove(call: Call): void {
  if (call.has("-n", "--dry-run")) return;
  local(call);
  if (call.has("--cached")) return;
  // Without force, git refuses to remove a file that has uncommitted changes.
  if (call.has("-f", "--force")) discardsOnly(fileParts(call, call.operands))(call);
  for (const path of call.operands) call.delete(pathspec(path), call.has("-r"));
}

/** Commands that show content: `git show HEAD:.env` reads it as `cat` would. */
export function inspect(call: Call): void {
  const { operands, dashesAt } = call;
  const showsContent = call.subcommands[0] !== "log" || call.has("-p", "--patch");
  const output = call.value("--output");
  if (output !== undefined) call.write(output);
  if (call.has("--name-only")) return call.print(`${ANY_PATH}\n`);
  const comparesCommits =
    operands.some((word) => word.includes("..")) ||
    (dashesAt ?? operands.filter((word) => !looksLikePath(word)).length) > 1;
  if (call.subcommands[0] === "diff" && !comparesCommits) call.print(UNCOMMITTED_DIFF);
  if (!showsContent || call.has("--stat", "--name-status", "--quiet")) return;
  // A diff shows only tracked files, which a real secret is not.
  if (call.subcommands[0] === "diff" && !call.has("--no-index")) call.showNoContent();
  for (const [at, operand] of operands.entries()) {
    const inCommit = /^[^:\s]*:([^:\s]+)$/.exec(operand)?.[1];
    const isPath = at >= (dashesAt ?? Infinity) || call.has("--no-index") || /^\.\w/.test(operand);
    if (inCommit !== undefined && !isPath) {
      call.read(inCommit);
      if (isRedirectedTo(call, inCommit)) discardsOnly(fileParts(call, [inCommit]))(call);
    } else if (isPath) call.read(pathspec(operand));
  }
}

function isRedirectedTo(call: Call, path: string): boolean {
  return (call.frame.command?.redirects ?? []).some(
    (each) =>
      each.operator === ">" &&
      "target" in each &&
      each.target &&
      call.locate(each.target.value) === call.locate(path),
  );
}

export function listFiles(call: Call): void {
  const paths = call.operands
    .map(pathspec)
    .map((path) => (hasWildcard(path) || /\.\w+$/.test(path) ? path : `${path}/${ANY_PATH}`));
  call.print(`${(paths.length > 0 ? paths : [ANY_PATH]).join("\n")}\n`);
}
