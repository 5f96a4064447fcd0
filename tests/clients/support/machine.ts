import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { PROJECT_ROOT, runRemit } from "../../support/remit-process";
import { scratchFolder } from "../../support/scratch";
import { binFolderOf } from "./install";

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), text);
  }
}

/**
 * An engineer's machine in a scratch folder: a home that holds the client's settings, and a git project whose `origin`
 * is a bare repository beside it. Nothing of the real environment reaches what runs here.
 */
export function setUpMachine(driver, modelUrl) {
  const scratch = scratchFolder();
  const [home, project, origin, tmp, bin] = ["home", "project", "origin.git", "tmp", "bin"].map((name) =>
    scratch.at(name),
  );
  for (const folder of [home, origin, tmp, bin]) mkdirSync(folder);
  symlinkSync(path.join(PROJECT_ROOT, "bin", "remit.cjs"), path.join(bin, "remit"));
  writeFiles(home, driver.settings(modelUrl));
  writeFiles(project, { "notes.txt": "first draft\n", "migrations/001.sql": "SELECT 1;\n" });

  const env = {
    PATH: [bin, binFolderOf(driver), path.dirname(process.execPath), "/usr/bin", "/bin"].join(path.delimiter),
    HOME: home,
    PWD: project,
    TMPDIR: tmp,
    SHELL: "/bin/bash",
    TERM: "dumb",
    REMIT_NOTIFY: "off",
    ...driver.env(modelUrl),
  };

  const git = (cwd, ...args) => execFileSync("git", args, { cwd, env, encoding: "utf8" });
  git(origin, "init", "--quiet", "--bare");
  git(project, "init", "--quiet", "--initial-branch=work");
  git(project, "config", "user.name", "Engineer");
  git(project, "config", "user.email", "engineer@example.com");
  git(project, "remote", "add", "origin", origin);
  git(project, "add", ".");
  git(project, "commit", "--quiet", "--message=Start");

  const started = [];
  const at = (name) => path.join(project, name);

  return {
    home,
    project,
    at,
    /** The text of a file in the project, if there is one. */
    read: (name) => (existsSync(at(name)) ? readFileSync(at(name), "utf8") : undefined),
    pushedBranches: () => git(origin, "branch", "--format=%(refname:short)").split("\n").filter(Boolean),

    remit(args, moreEnv = {}) {
      const remit = runRemit(args, { ...env, ...moreEnv }, { cwd: project });
      started.push({ ...remit, command: `remit ${args.join(" ")}`, kill: () => remit.stop("SIGKILL") });
      return remit;
    },

    /** Starts the client in a process group of its own, since most are a launcher and a program. */
    start(args, { env: moreEnv = {}, stdin = "ignore" } = {}) {
      const child = spawn(path.join(binFolderOf(driver), driver.program), args, {
        cwd: project,
        env: { ...env, ...moreEnv },
        stdio: [stdin, "pipe", "pipe"],
        detached: true,
      });
      const printed = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"])
        child[name].setEncoding("utf8").on("data", (text) => (printed[name] += text));
      const exited = once(child, "exit").then(([status]) => status);
      function kill() {
        if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
        return exited;
      }
      started.push({ child, printed, exited, kill, command: `${driver.program} ${args.join(" ")}` });
      return started.at(-1);
    },

    transcript: () =>
      started.map(({ command, printed }) => `$ ${command}\n${printed.stdout}${printed.stderr}`).join("\n"),

    async remove() {
      await Promise.all(started.map(({ kill }) => kill()));
      scratch.remove();
    },
  };
}
