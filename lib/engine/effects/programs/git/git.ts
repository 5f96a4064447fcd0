import { isLiteral, TOKEN } from "../../marks";
import { PART } from "../../parts";
import type { Call } from "../../shell/call";
import { move } from "../files";
import {
  all,
  can,
  nothing,
  readsOperands,
  readsValuesOf,
  when,
  whenOperand,
  worksInValueOf,
  writesValuesOf,
  type Behaviour,
  type Program,
} from "../program";
import { applyPatch, inputOf } from "../text";
import { applySetting, config } from "./config";
import { clone, fetch, push, setRemoteAddress } from "./remotes";
import { changes, discards, discardsOnly, local, noteSkippedHooks, rewrites } from "./shared";
import { checkout, clean, inspect, listFiles, remove, resetsTrunk, restore } from "./working-tree";

const commits = changes("git.commit");
const mindsHooks: Behaviour = (call) => noteSkippedHooks(call);

function applyGlobalOptions(call: Call): void {
  worksInValueOf("-C --work-tree")(call);
  for (const folder of call.values("--git-dir")) call.setEnvironment(`GIT_DIR=${folder}`);
  for (const setting of call.values("-c")) {
    const [key = "", ...value] = setting.split("=");
    applySetting(call, key, value.join("="));
  }
}

function init(call: Call): void {
  const { createdFolders, repositories } = call.frame.analysis;
  const [folder] = call.operands;
  if (folder === undefined) local(call);
  else call.write(folder);
  const absolute = call.locate(folder ?? ".");
  if (createdFolders.has(absolute)) repositories.add(absolute);
}

function branch(call: Call): void {
  const forced = call.has("-D", "-M", "-C", "-f", "--force");
  const lists = call.has(
    "-l",
    "--list",
    "-a",
    "--all",
    "-r",
    "--remotes",
    "--contains",
    "--merged",
    "--no-merged",
    "--show-current",
  );
  if (call.has("-r", "--remotes") && call.has("-d", "-D")) local(call);
  // `git branch -M main` only names the current branch.
  else if (forced && !(call.has("-M") && call.operands.length === 1))
    discardsOnly(call.operands.map(PART.branch))(call);
  else if (!lists && (call.operands.length > 0 || call.has("-u"))) local(call);
  if (call.has("--show-current")) call.print(TOKEN);
}

function revParse(call: Call): void {
  const root = call.isInWorkspace(".") ? call.frame.analysis.place.workspace : call.locate(".");
  if (call.has("--show-toplevel")) call.print(`${root}\n`);
  else if (call.has("--git-dir", "--git-common-dir", "--absolute-git-dir")) call.print(`${root}/.git\n`);
  else if (!call.has("--git-path", "--show-prefix", "--show-cdup")) call.print(`${TOKEN}\n`);
}

function apply(call: Call): void {
  const patch = inputOf(call);
  if (call.has("--check", "--stat", "--numstat") && !call.has("--apply")) return;
  if (call.has("--cached")) return local(call);
  call.workIn(call.value("--directory"));
  applyPatch(call, patch, Number(call.value("-p") ?? 1));
}

function collectGarbage(call: Call): void {
  const expiry = call.value("--prune");
  (expiry === "now" || expiry === "all" ? rewrites : local)(call);
}

/** `git $VERB` could be any of them. */
function otherSubcommand(call: Call): void {
  const [name] = call.operands;
  if (name === undefined) return;
  if (isLiteral(name)) call.opaque(`git ${name}`);
  else call.unresolved("run a git command whose name is not known");
}

export const GIT: Program[] = [
  {
    names: "git",
    abbreviates: true,
    valued: "-C -c --git-dir --work-tree --namespace --config-env",
    keepsOptionsApart: true,
    stopsAtOperand: true,
    before: applyGlobalOptions,
    does: otherSubcommand,
    subcommands: {
      [`status shortlog describe rev-list ls-tree name-rev for-each-ref show-ref show-branch check-ignore check-attr
        count-objects fsck help version var cherry range-diff merge-tree diff-tree diff-index diff-files verify-commit
        verify-tag whatchanged grep`]: nothing,
      "log show diff blame cat-file": {
        valued: "-S -G -L -n --grep --author --since --until --output",
        does: inspect,
      },
      "merge-base": (call) => call.print(`${TOKEN}\n`),
      "rev-parse": revParse,
      "ls-files": listFiles,
      "archive format-patch": {
        valued: "-o --output --output-directory",
        does: writesValuesOf("-o --output --output-directory"),
      },
      // Forcing in an ignored file puts its content into the history.
      "add stage": all(local, when("-f --force", readsOperands)),
      "update-index notes sparse-checkout repack pack-refs maintenance rerere hash-object write-tree mktree symbolic-ref":
        local,
      init: {
        valued: "-b --initial-branch --template",
        does: init,
      },
      "send-email": (call) => call.unresolved("send an email"),
      bundle: { subcommands: { create: (call) => call.write(call.operands[0] ?? "-") } },
      commit: {
        valued: "-m --message -F --file -C -c --author --date --fixup --squash -t --trailer",
        attached: "-S -u",
        does: when(
          "--dry-run",
          nothing,
          all(commits, readsValuesOf("-F --file"), (call) => noteSkippedHooks(call, "-n")),
        ),
      },
      "cherry-pick revert am commit-tree": {
        valued: "-m",
        does: all(when("--abort --quit -n --no-commit", local, commits), mindsHooks),
      },
      merge: { valued: "-m -s -X", does: all(local, mindsHooks) },
      rebase: {
        valued: "-x --exec --onto -s -X",
        does: all(local, mindsHooks, (call) =>
          call.values("-x", "--exec").forEach((source) => call.runShell(source)),
        ),
      },
      bisect: {
        subcommands: { run: { stopsAtOperand: true, does: all(local, (call) => call.run(call.operands)) } },
        does: local,
      },
      branch: { valued: "-u --sort --format --points-at", does: branch },
      tag: {
        valued: "-m -F --sort",
        does: (call) =>
          call.operands.length === 0 || call.has("-l", "--list", "--contains", "--points-at")
            ? undefined
            : local(call),
      },
      checkout: { valued: "-b -B --orphan", does: checkout },
      switch: {
        valued: "-c -C --create --force-create",
        does: all(when("-f --force --discard-changes", discards, local), (call) =>
          resetsTrunk(call, "-C", "--force-create"),
        ),
      },
      restore: { valued: "-s --source", does: restore },
      reset: when("--hard --merge", discards, local),
      "read-tree checkout-index": when("-u -f --force", discards, local),
      clean: { valued: "-e --exclude", does: when("-n --dry-run", nothing, clean) },
      rm: remove,
      mv: all(local, move),
      apply: { valued: "-p --directory --exclude --include", does: apply },
      stash: {
        valued: "-m --message",
        subcommands: {
          "list show": nothing,
          drop: discardsOnly([PART.oneStash]),
          clear: discardsOnly([PART.allStashes]),
        },
        does: local,
      },
      worktree: {
        valued: "-b -B --reason",
        subcommands: {
          list: nothing,
          add: all(local, (call) => call.write(call.operands[0] ?? "-")),
          remove: when("-f --force", discards, local),
        },
        does: local,
      },
      submodule: {
        subcommands: {
          "status summary": nothing,
          foreach: { stopsAtOperand: true, does: (call) => call.runShell(call.operands.join(" ")) },
          "update deinit": when("-f --force", discards, all(local, can("git.fetch"))),
        },
        does: local,
      },
      "filter-branch filter-repo prune replace": when("-n --dry-run --analyze -l --list", nothing, rewrites),
      reflog: { subcommands: { "expire delete drop": rewrites }, does: nothing },
      gc: collectGarbage,
      "update-ref": when("-d --stdin", discards, local),
      config: { valued: "-f --file --type --default", does: config },
      remote: {
        subcommands: {
          "add rename remove rm set-head set-branches": local,
          "set-url": setRemoteAddress,
          "update prune show": can("git.fetch"),
        },
        does: nothing,
      },
      "fetch ls-remote": { valued: "--depth -j", does: fetch },
      pull: { valued: "--depth -s -X", does: all(fetch, local, mindsHooks) },
      clone: { valued: "-b --branch --depth -o --origin -c --config --filter --reference -j", does: clone },
      push: { valued: "-o --push-option --repo --receive-pack", does: push },
      subtree: { valued: "-P --prefix", subcommands: { push }, does: local },
      lfs: {
        subcommands: {
          push: can("git.push"),
          migrate: whenOperand("info", nothing, rewrites),
          prune: when("-f --force", discards, local),
          "fetch pull": can("git.fetch"),
        },
        does: local,
      },
      "credential credential-store credential-osxkeychain": can("secret.read", "git credentials"),
    },
    examples: {
      "git --no-pager log --grep='reset --hard' -5": "",
      "git show HEAD~1:.env": "read .env",
      "git add -A && git commit -m 'no more git push --force -n'": "git.local, git.commit",
      "git commit -anm wip": "git.commit, git.skip_hooks",
      "HUSKY=0 git commit --amend": "git.commit, git.skip_hooks",
      "git -c core.hooksPath=/dev/null commit": "git.commit, git.skip_hooks",
      "git -c alias.x='!rm -r ~' x": "delete -r ~, opaque",
      "git checkout -b fix/a.b origin/main": "git.local",
      "git checkout release/2.x": "git.local",
      "git checkout .": "git.discard",
      "git checkout -B main origin/main": "git.discard, git.local",
      "git diff | git apply -R": "git.discard, opaque",
      "git diff v1 v2 | git apply -R": "opaque",
      "git checkout setup.py": "git.discard, write setup.py",
      "git checkout HEAD src/": "git.discard, write -r src",
      "git checkout src/components": "git.discard, write -r src/components",
      "git init -b main": "git.local",
      "git add -f .env": "git.local, read .env",
      "git checkout fix/readme.md": "git.local",
      "mkdir /tmp/t && cd /tmp/t && git init && git reset --hard": "git.local, write /tmp/t",
      "mkdir -p /tmp/t && cd /tmp/t && git reset --hard": "git.discard, write /tmp/t",
      "git bundle create ~/all.bundle --all": "write ~/all.bundle",
      "git --git-dir ~/other/.git commit": "git.commit, write ~/other/.git",
      "git send-email fix.patch": "unresolved",
      "git push -h": "",
      "git checkout --theirs a.ts": "git.local, write a.ts",
      "git switch --discard-changes main": "git.discard",
      "git restore --staged a.ts": "git.local",
      "git restore -SW a.ts": "git.discard, write a.ts",
      "git reset --soft HEAD~1": "git.local",
      "git reset -q --har": "git.discard",
      "git clean -nd": "",
      "git clean -fdX": "git.discard",
      "git stash -m drop && git stash pop": "git.local",
      "git stash drop": "git.discard",
      "git branch -a": "",
      "git branch -d old": "git.local",
      "git branch -D old": "git.discard",
      "git rm -r --cached dist": "git.local",
      "git rm -f a.ts": "git.local, git.discard, delete a.ts",
      "git show HEAD:a > a": "read a, write a, git.discard",
      "git show HEAD:a > b": "read a, write b",
      "git rm a.ts": "git.local, delete a.ts",
      "git gc --prune=now": "git.rewrite",
      "git -C ../other commit": "git.commit, write ~/other",
      "git pull --rebase": "git.fetch, git.local",
      "git clone git@example.com:a/b.git": "GET example.com, write b",
      "git push -u origin HEAD": "git.push",
      "git push origin fix --force-with-lease": "git.force_push:fix",
      "git push origin +HEAD:refs/heads/main": "git.force_push:main",
      "git push origin :old": "git.force_push:old",
      "git push https://example.com/a.git main": "POST example.com, git.push:main",
      "git config user.name": "",
      "git config user.name Dev": "git.local",
      "git config --global pull.rebase true": "write ~/.gitconfig",
      "git remote set-url origin https://example.com/a": "git.local, write .git/config",
      'rm "$(git rev-parse --show-toplevel)/a"': "delete a",
    },
  },
  { names: "git-filter-repo bfg", does: rewrites, examples: { "bfg --delete-files id_rsa": "git.rewrite" } },
  {
    names: "pre-commit lefthook husky",
    subcommands: { uninstall: can("git.skip_hooks") },
    examples: { "pre-commit uninstall": "git.skip_hooks", "pre-commit run -a": "opaque" },
  },
];
