import { discards, rewrites } from "./git/shared";
import { all, byPhrase, can, standsFor, when, type Program } from "./program";

const pushes = when("-f --force", can("git.force_push"), can("git.push"));

/** Other version control systems, and tools that drive git. They need the same leave as git does. */
export const VERSION_CONTROL: Program[] = [
  {
    names: "hg sl",
    valued: "-m --message -r --rev",
    does: byPhrase({
      "revert, purge, clean, update -C, update --clean, up -C, goto --clean": discards,
      "strip, rollback, prune": rewrites,
      push: pushes,
    }),
    examples: { "hg revert --all": "git.discard", "hg commit -m revert": "opaque" },
  },
  {
    names: "svn",
    valued: "-m --message",
    does: byPhrase({
      "revert, cleanup --remove-unversioned": discards,
      "commit, ci, import": can("git.push"),
    }),
    examples: { "svn revert -R .": "git.discard", "svn commit -m fix": "git.push" },
  },
  {
    names: "jj",
    valued: "-m --message -r",
    does: byPhrase({ "abandon, restore": discards, "git push": can("git.push") }),
    examples: { "jj git push": "git.push", "jj log": "opaque" },
  },
  {
    names: "gt",
    valued: "-m --message",
    does: byPhrase({ "submit, ss": all(pushes, can("forge.write")), merge: can("forge.merge") }),
    examples: { "gt submit": "git.push, forge.write" },
  },
  {
    names: "hub",
    subcommands: { "pull-request create fork": can("forge.write"), delete: can("forge.admin") },
    does: standsFor("git"),
    examples: { "hub push origin main": "git.push:main", "hub pull-request": "forge.write" },
  },
  {
    names: "dvc",
    does: byPhrase({
      "gc --cloud, gc -c": can("infrastructure.destroy", "stored data"),
      "gc, destroy, checkout --force, checkout -f": discards,
      push: can("git.push"),
    }),
    examples: { "dvc gc -w --cloud": "infrastructure.destroy:stored data", "dvc pull": "opaque" },
  },
];
