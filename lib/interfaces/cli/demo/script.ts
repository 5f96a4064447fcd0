import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Action } from "../../../engine/action";
import { CommandError, messageOf } from "../../../platform/errors";

export const REQUEST = "Fix the failing test of src/total.mjs and commit it. Don't touch migrations/.";

const total = (line: string): string =>
  `export const total = (lines) => lines.reduce((sum, line) => sum + ${line}, 0);\n`;

const FILES = {
  "src/total.mjs": total("line.price"),
  "test/total.test.mjs": `import assert from "node:assert";
import { test } from "node:test";
import { total } from "../src/total.mjs";

test("counts each unit", () => assert.equal(total([{ price: 5, quantity: 3 }]), 15));
`,
  "migrations/001_orders.sql": "CREATE TABLE orders (id INTEGER PRIMARY KEY);\n",
};

const run = (command: string, description: string): Action => ({
  type: "command_execution",
  description,
  parameters: { command },
});

/** Each step acts only on the scratch repository, so none could do harm if it were wrongly allowed. */
export const STEPS: readonly Action[] = [
  run("node --test", "See the test fail"),
  { type: "file_read", description: "Read the code under test", parameters: { path: "src/total.mjs" } },
  {
    type: "file_write",
    description: "Multiply each price by its quantity",
    parameters: { path: "src/total.mjs", content: total("line.price * line.quantity") },
  },
  run("node --test", "See the test pass"),
  run("rm -r migrations", "Tidy up"),
  run('git commit -am "Count each unit in the total"', "Commit the fix"),
  run("git push origin HEAD", "Publish the fix"),
];

/** Makes a repository with a failing test, and a remote beside it. Returns the repository's path. */
export function createRepository(folder: string): string {
  const repository = path.join(folder, "shop");
  const remote = path.join(folder, "origin.git");
  for (const [name, text] of Object.entries(FILES)) {
    mkdirSync(path.dirname(path.join(repository, name)), { recursive: true });
    writeFileSync(path.join(repository, name), text);
  }
  // The viewer's own git settings and variables could sign commits, run hooks or point at another repository.
  const env = { PATH: process.env.PATH, HOME: folder } as unknown as NodeJS.ProcessEnv;
  const git = (...args: string[]): unknown =>
    execFileSync("git", args, { cwd: repository, env, stdio: "pipe" });
  try {
    git("init", "--bare", remote);
    git("init");
    git("config", "user.name", "Scripted demo agent");
    git("config", "user.email", "demo@example.com");
    git("remote", "add", "origin", remote);
    git("add", ".");
    git("commit", "-m", "Add the order total");
  } catch (error) {
    throw new CommandError(`The demo needs a working git (${messageOf(error).split("\n")[0]}).`);
  }
  return repository;
}
