import { describe, expect, test } from "vitest";
import { patchedFiles } from "./patch";
import { testExamples } from "./testing/examples";

test.each([
  ["a change", "--- a/x\t2026-01-01\r\n+++ b/x\t2026-01-02\r\n@@ -1 +1 @@", ["write x"]],
  ["a new file", "--- /dev/null\n+++ b/x", ["write x"]],
  ["a deletion", "--- a/x\n+++ /dev/null", ["delete x"]],
  ["a quoted name", '--- "a/x y"\n+++ "b/x y"', ["write x y"]],
  [
    "a rename",
    "diff --git a/x b/yy\nsimilarity index 100%\nrename from x\nrename to yy",
    ["delete x", "write yy"],
  ],
  ["a copy", "diff --git a/x b/y\nsimilarity index 100%\ncopy from x\ncopy to y", ["write y"]],
  ["an empty file's deletion", "diff --git a/x y b/x y\ndeleted file mode 100644", ["delete x y"]],
  ["a change of mode", "diff --git a/x b/x\nold mode 100644\nnew mode 100755", ["write x"]],
  ["an envelope's move", "*** Update File: x\n*** Move to: y", ["delete x", "write y"]],
  ["an indented envelope", "  *** Delete File: x", ["delete x"]],
  ["a header that is only added text", "*** Add File: x\n+*** Delete File: y", ["write x"]],
])("finds the files of %s", (_, patch, expected) => {
  expect(patchedFiles(patch).map(({ access, path }) => `${access} ${path}`)).toEqual(expected);
});

describe("a patch's paths are placed as the program would place them", () =>
  testExamples({
    "patch -p0 <<E\n--- /etc/x\n+++ /etc/x\nE": "write /etc/x",
    "patch -d src -p1 <<E\n--- a/../../x\n+++ b/../../x\nE": "write ~/x",
    "git apply --directory=web <<E\n--- a/x\n+++ b/x\nE": "write web/x",
    "git apply --check fix.diff": "read fix.diff",
    "git apply fix.diff": "read fix.diff, opaque",
    "cd ~/other && git apply fix.diff": "read ~/other/fix.diff, write -r ~/other, opaque",
  }));
