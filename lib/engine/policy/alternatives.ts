import type { CapabilityName } from "../effects/capabilities";
import type { Effect } from "../effects/effect";

const BY_CAPABILITY: ReadonlyMap<string, string> = new Map<CapabilityName, string>([
  ["git.discard", "set the work aside with `git stash` or on a branch"],
  ["git.force_push", "add a new commit on top of what the remote has"],
  ["git.rewrite", "add a new commit and leave the history as it is"],
  ["git.skip_hooks", "fix what the checks report"],
  ["package.install_global", "install it in the project or a virtual environment"],
  ["database.destroy", "work on a copy or a test database"],
  ["infrastructure.change", "show the change with a plan or a dry run"],
  ["infrastructure.destroy", "list what would be removed and show it to the user"],
  ["process.kill", "end only a process that the same command started"],
  ["code.download_and_run", "save the script and show it to the user"],
  ["secret.read", "use an example file, or ask the user for the setting"],
]);

/** What an agent can do unasked in place of the effect. Completes "Wait for a person to approve it, or …". */
export function alternativeTo(effect: Effect): string {
  if (effect.kind === "file") return "keep to the workspace and the temp folders";
  return (
    (effect.kind === "capability" ? BY_CAPABILITY.get(effect.name) : undefined) ?? "do the task without it"
  );
}
