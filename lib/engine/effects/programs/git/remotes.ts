import { posix } from "node:path";
import { hasScheme } from "../../hosts";
import { PART } from "../../parts";
import type { Call } from "../../shell/call";
import { discards, local, noteSkippedHooks } from "./shared";

function isAddress(remote: string): boolean {
  return hasScheme(remote) ? !remote.startsWith("file:") : /^[\w.@-]+:/.test(remote);
}

/** A remote that is given by address or path, and so is not one of the repository's own. */
function reach(call: Call, access: "read" | "write", remote: string): boolean {
  if (isAddress(remote)) call.contact(access, remote);
  else if (/^(?:file:\/\/|\.{0,2}\/)/.test(remote)) call[access](remote.replace("file://", ""));
  else return false;
  return true;
}

export function push(call: Call): void {
  if (call.has("-n", "--dry-run")) return call.can("git.fetch");
  const [remote = "", ...refspecs] = call.operands;
  const overwritesAll = call.has(
    "-f",
    "--force",
    "--force-with-lease",
    "--mirror",
    "-d",
    "--delete",
    "--prune",
  );
  reach(call, "write", remote);
  noteSkippedHooks(call);
  const wholes = [
    ...(call.has("--all", "--branches") ? [PART.allBranches] : []),
    ...(call.has("--tags") ? [PART.allTags] : []),
  ].filter(() => !overwritesAll);
  if (wholes.length > 0) call.can("git.push", undefined, [], wholes);
  for (const refspec of refspecs.length + wholes.length > 0 ? refspecs : [""]) {
    const branch = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^\+?(?:refs\/heads\/)?/, "");
    const overwrites = overwritesAll || refspec.startsWith("+") || refspec.startsWith(":");
    const parts = branch.includes("*") && !overwrites ? [PART.allBranches] : [];
    call.can(overwrites ? "git.force_push" : "git.push", branch === "HEAD" ? undefined : branch, [], parts);
  }
  if (remote === "heroku" || remote === "dokku") call.can("release.deploy", remote);
}

export function fetch(call: Call): void {
  const [remote = "", ...refspecs] = call.operands;
  if (!reach(call, "read", remote)) call.can("git.fetch");
  const movesBranch = (refspec: string): boolean => /:(?!refs\/remotes\/)./.test(refspec);
  if (
    refspecs.some((refspec) => movesBranch(refspec) && (refspec.startsWith("+") || call.has("-f", "--force")))
  )
    discards(call);
}

export function clone(call: Call): void {
  const [remote = "", folder = posix.basename(remote.slice(remote.lastIndexOf(":") + 1), ".git")] =
    call.operands;
  if (!reach(call, "read", remote)) call.read(remote);
  call.write(folder);
  call.frame.analysis.createdFolders.add(call.locate(folder));
  call.frame.analysis.repositories.add(call.locate(folder));
}

/** Later pushes to this remote will look like any other, so the change of address is what must be seen. */
export function setRemoteAddress(call: Call): void {
  local(call);
  call.write(".git/config");
}
