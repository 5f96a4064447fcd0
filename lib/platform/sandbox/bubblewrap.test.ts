import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { findSandbox } from "./find-sandbox";
import { removeTree } from "./scratch";

const limits = { cpuSeconds: 60, memoryBytes: 2 ** 30, diskBytes: 2 ** 30, processes: 100 };

async function setUp() {
  const root = realpathSync(mkdtempSync(`${tmpdir()}/remit-test-`));
  onTestFinished(() => removeTree(root));
  const { sandbox } = await findSandbox({ kind: "bubblewrap" });
  async function run(command, confinement) {
    let output = "";
    await sandbox.run({
      argv: ["bash", "-c", command],
      cwd: "/",
      confinement: { mounts: [], concealed: [], carried: [], limits, ...confinement },
      signal: new AbortController().signal,
      onOutput: (chunk) => (output += chunk),
    });
    return output;
  }
  return { root, run };
}

test.each(["link", "link/inner"])("a mount whose source has become %s is refused", async (name) => {
  const { root, run } = await setUp();
  mkdirSync(`${root}/other/inner`, { recursive: true });
  symlinkSync("other", `${root}/link`);
  const mounts = [{ path: `${root}/${name}`, access: "write" }];
  await expect(run(`touch ${root}/${name}/made`, { mounts })).rejects.toThrow("replaced by a link");
  expect(existsSync(`${root}/${name}/made`)).toBe(false);
});

test("a concealed folder deep in a mount is empty, and cannot be moved into the open", async () => {
  const { root, run } = await setUp();
  mkdirSync(`${root}/a/data`, { recursive: true });
  writeFileSync(`${root}/a/data/keys`, "");
  const confinement = { mounts: [{ path: root, access: "write" }], concealed: [`${root}/a/data`] };
  expect(await run(`cd ${root}; touch a/made; mv a b 2>/dev/null; ls -A a a/data`, confinement)).toBe(
    "a:\ndata\nmade\n\na/data:\n",
  );
});

test("a link that a command makes on the way to a carried path is not followed outside", async () => {
  const { root, run } = await setUp();
  mkdirSync(`${root}/other`);
  writeFileSync(`${root}/other/file`, "private");
  await run(`ln -s ${root}/other ${root}/new`, { carried: [`${root}/new/file`] });
  expect([existsSync(`${root}/new`), readFileSync(`${root}/other/file`, "utf8")]).toEqual([false, "private"]);
});
