import { mkdirSync, realpathSync, symlinkSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "@/tests/support/scratch";
import { resolvePath } from "./resolve-path";

function linkedTree() {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  mkdirSync(scratch.at("a", "b", "a"), { recursive: true });
  symlinkSync("a/b", scratch.at("b"));
  symlinkSync("..", scratch.at("a", "a"));
  symlinkSync(scratch.at("b"), scratch.at("a", "b", "b"));
  symlinkSync("missing/file", scratch.at("dangling"));
  return scratch;
}

test("agrees with the system on every path that exists", () => {
  const { root } = linkedTree();
  fc.assert(
    fc.property(fc.array(fc.constantFrom("a", "b", "..", ".", ""), { maxLength: 8 }), (names) => {
      const path = [root, ...names].join("/");
      let real;
      try {
        real = realpathSync.native(path);
      } catch {
        fc.pre(false);
      }
      expect(resolvePath({ path, followLast: true })).toBe(real);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test("follows a dangling link, unless the entry itself is meant", () => {
  const { at } = linkedTree();
  expect(resolvePath({ path: at("dangling"), followLast: true })).toBe(at("missing", "file"));
  expect(resolvePath({ path: at("dangling"), followLast: false })).toBe(at("dangling"));
  expect(resolvePath({ path: at("b", "new"), followLast: false })).toBe(at("a", "b", "new"));
});
