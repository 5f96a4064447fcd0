import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "@/tests/support/scratch";
import { copyWorkspace, removeCopy } from "./copy-workspace";

function workspaceMadeBy(script) {
  const { at, root } = scratchFolder();
  onTestFinished(() => removeCopy(root));
  fs.mkdirSync(at("work", "deep", "data"), { recursive: true });
  execFileSync("bash", ["-ec", script], { cwd: at("work") });
  const copy = (order = {}) =>
    copyWorkspace({
      from: at("work"),
      to: at("work", "deep", "data", "copies", "one"),
      without: at("work", "deep", "data"),
      maxEntries: 100,
      maxBytes: 100,
      spareBytes: 0,
      signal: new AbortController().signal,
      ...order,
    });
  return { at, copy };
}

it("keeps bytes, modes, times and links, and names what it leaves out", async () => {
  const { at, copy } = workspaceMadeBy(`
    mkdir ../beside locked empty; echo no > ../beside/file; echo key > deep/data/key
    echo run > locked/run; chmod 751 locked/run; touch -d 2020-01-02 locked/run; chmod 555 locked
    echo odd > $'\\xff\\nname'; ln -s ../beside out; ln -s nowhere broken; mkfifo pipe`);
  expect(await copy()).toEqual([
    { path: "deep/data", cause: "remit_data" },
    { path: "pipe", cause: "special" },
  ]);
  const list = (cwd) =>
    execFileSync(
      "bash",
      [
        "-c",
        `find . -name data -prune -o ! -type p -printf '%p %y %m %l\\n' -type f -printf '%TF ' -exec cat {} \\; | sort`,
      ],
      { cwd, encoding: "latin1" },
    );
  expect(list(at("work/deep/data/copies/one"))).toBe(list(at("work")));
  expect(list(at("work"))).toContain("2020-01-02 run");
});

it.each([
  [{ maxEntries: 2 }, "more than 2 files and folders"],
  [{ maxBytes: 5 }, "more than 5 bytes"],
  [{ spareBytes: Infinity }, "has no room"],
  [{ signal: AbortSignal.abort("It was stopped.") }, "It was stopped."],
])("stops at %j", async (order, cause) => {
  await expect(workspaceMadeBy("echo one > a; echo two > b").copy(order)).rejects.toThrow(cause);
});

it("refuses a workspace that has become a link", async () => {
  const { at, copy } = workspaceMadeBy("ln -s work ../swapped");
  await expect(copy({ from: at("swapped") })).rejects.toThrow("could not be copied");
  await expect(copy({ from: at("swapped", "deep") })).rejects.toThrow("could not be copied");
});

it("removes what is locked or deeper than a path can name, and follows no link", async () => {
  const { at } = workspaceMadeBy(`
    mkdir ../beside; touch ../beside/kept; ln -s ../beside out; mkdir -p locked/in; chmod 0 locked
    name=$(printf %0200d 0); for _ in {1..25}; do mkdir $name; cd $name; done`);
  await removeCopy(at("work"));
  expect([fs.existsSync(at("work")), fs.existsSync(at("beside", "kept"))]).toEqual([false, true]);
});
