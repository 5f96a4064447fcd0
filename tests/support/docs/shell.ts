import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished } from "vitest";
import { PROJECT_ROOT } from "../remit-process";
import { filledIn } from "./pages";

function scriptOf(example, standIns) {
  const rest = Object.keys(standIns).reduce((text, madeUp) => text.replaceAll(madeUp, "STAND_IN"), example);
  const elsewhere = /(?:^|[\s="'])(?:~?\/\w|https?:)\S*/.exec(rest);
  if (elsewhere) throw new Error(`The example needs a stand-in for ${elsewhere[0]}.`);
  return filledIn(example, standIns);
}

/** The variables of Remit's that an example sets, as bash reads them. */
export function settingsIn(example, standIns = {}) {
  const script = `set -a\n${scriptOf(example, standIns)}\nenv`;
  const printed = execFileSync("bash", ["--norc", "-euc", script], {
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  return Object.fromEntries(
    [...printed.matchAll(/^(REMIT_\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]),
  );
}

/** What an example put in the background outlives its shell, and holds its output open. */
function signalGroup(child, signal) {
  if (!child.stdout.closed) process.kill(-child.pid, signal);
}

/**
 * Runs the manual's examples in bash, in an installation's workspace, with the built `remit` on the PATH.
 * `standIns` replaces an example's made-up names. One that still names a path or an address of its own is not run.
 */
export function shellOn({ url, scratch, workspace, dataDir }, caller) {
  const bin = scratch.at("bin");
  mkdirSync(bin);
  mkdirSync(scratch.at("home"));
  symlinkSync(path.join(PROJECT_ROOT, "bin", "remit.cjs"), path.join(bin, "remit"));
  const settings = {
    PATH: [bin, path.dirname(process.execPath), process.env.PATH].join(path.delimiter),
    HOME: scratch.at("home"),
    REMIT_DATA_DIR: dataDir,
    REMIT_URL: url,
    REMIT_KEY: caller.secret,
    CHECKOUT: PROJECT_ROOT,
    // `npx` and `npm` use what is installed.
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  };

  const bash = (example, standIns) => ["--norc", "-euo", "pipefail", "-c", scriptOf(example, standIns)];
  const optionsWith = (env) => ({ cwd: workspace, env: { ...settings, ...env } });

  async function run(example, standIns = {}, env = {}) {
    return (await promisify(execFile)("bash", bash(example, standIns), optionsWith(env))).stdout;
  }

  /** For one that goes on until it is stopped, which it is when the test ends, with all that it started. */
  function start(example, standIns = {}, env = {}) {
    const child = spawn("bash", bash(example, standIns), { ...optionsWith(env), detached: true });
    const closed = once(child, "close");
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (printed += text));
    onTestFinished(async () => {
      signalGroup(child, "SIGKILL");
      await closed;
    });
    async function waitFor(pattern) {
      await expect.poll(() => printed, { timeout: 60_000 }).toMatch(pattern);
      return pattern.exec(printed);
    }
    async function stop() {
      signalGroup(child, "SIGTERM");
      await closed;
    }
    const exited = closed.then(([status]) => ({ status, printed }));
    return { stdin: child.stdin, printed: () => printed, waitFor, stop, exited };
  }

  /** A script that comes before any program of this name on the PATH. */
  const program = (name, body) =>
    writeFileSync(path.join(bin, name), `#!/bin/bash\n${body}\n`, { mode: 0o755 });

  function write(name, text) {
    mkdirSync(path.dirname(path.join(workspace, name)), { recursive: true });
    writeFileSync(path.join(workspace, name), text);
  }

  return { run, start, program, write };
}
