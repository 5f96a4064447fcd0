import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { onTestFinished } from "vitest";
import { PROJECT_ROOT } from "./remit-process";
import { scratchFolder } from "./scratch";

/** A scratch home and system root for the set-up commands. Its PATH holds no program, and it has no desktop. */
export function workstation(env = {}) {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  const home = scratch.at("home");
  const cwd = path.join(home, "shop");
  mkdirSync(cwd, { recursive: true });
  const here = {
    env: { HOME: home, PATH: scratch.at("bin"), ...env },
    home,
    cwd,
    machine: "laptop",
    platform: "linux",
    uid: 501,
    program: [process.execPath, path.join(PROJECT_ROOT, "bin", "remit.cjs")],
    systemRoot: scratch.at("system"),
  };
  const at = (...names) => path.resolve(home, ...names);

  return {
    here,
    scratch,
    at,
    read: (file) => readFileSync(at(file), "utf8"),
    json: (file) => JSON.parse(readFileSync(at(file), "utf8")),
    mode: (file) => statSync(at(file)).mode & 0o777,
    write(file, content, mode = 0o644) {
      mkdirSync(path.dirname(at(file)), { recursive: true });
      writeFileSync(at(file), content, { mode });
    },
    /** Every file, with what would show that it had been written again. */
    snapshot: () =>
      Object.fromEntries(
        readdirSync(scratch.root, { recursive: true }).flatMap((name) => {
          const stats = statSync(scratch.at(name), { throwIfNoEntry: false });
          return stats?.isFile()
            ? [[name, [readFileSync(scratch.at(name), "latin1"), stats.mtimeMs, stats.ino]]]
            : [];
        }),
      ),
    /** Gives what the command printed. `onCode` answers a browser sign-in. */
    async run(command, { onCode, env: more, ...changed } = {}) {
      const lines = [];
      const answers = [];
      function say(...said) {
        lines.push(...said);
        const code = /Confirm the code (\S+)/.exec(said[0])?.[1];
        if (code && !onCode) throw new Error("It asked for a sign-in");
        if (code) answers.push(onCode(code));
      }
      const sayJson = (value) => say(JSON.stringify(value));
      await command({ ...here, ...changed, env: { ...here.env, ...more }, say, sayJson });
      await Promise.all(answers);
      return lines.join("\n");
    },
  };
}

/** The address of a server that this test started, and that has stopped. */
export async function stoppedServerUrl() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return `http://127.0.0.1:${port}`;
}
