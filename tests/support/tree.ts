import { execFileSync } from "node:child_process";
import { lstatSync, mkdirSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import path from "node:path";

/** Each path below a folder, but for `.git`, with its kind, mode and bytes or target as one text. */
export function readTree(folder, prefix = ""): Record<string, string> {
  const tree = {};
  for (const name of readdirSync(folder, "buffer")) {
    const file = Buffer.concat([Buffer.from(folder), Buffer.from("/"), name]);
    const [key, stats] = [prefix + name.toString("latin1"), lstatSync(file)];
    const mode = (stats.mode & 0o7777).toString(8);
    if (key === ".git") continue;
    if (stats.isSymbolicLink()) tree[key] = `link ${readlinkSync(file, "latin1")}`;
    else if (stats.isDirectory()) Object.assign(tree, { [key]: `folder ${mode}` }, readTree(file, `${key}/`));
    else tree[key] = stats.isFile() ? `file ${mode} ${readFileSync(file, "latin1")}` : "special";
  }
  return tree;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** Runs git in a scratch folder, with none of the machine's settings. */
export const gitIn =
  (folder) =>
  (...args) =>
    execFileSync("git", ["-c", "user.name=Tester", "-c", "user.email=tester@example.com", ...args], {
      cwd: folder,
      encoding: "utf8",
      stdio: "pipe",
      env: { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", GIT_CONFIG_GLOBAL: "/dev/null" },
    }).trim();
