import { expect, test } from "vitest";
import { readOutput } from "./read-output";

const script = { kind: "unknown", cause: "opaque", detail: "run a script" };
const editing = [{ activity: "edit", description: "Edit files" }];
const read = (output, effects = [script], expectedBehavior = editing) =>
  readOutput(output, { effects, expectedBehavior });
const PUSH = "To example.invalid:shop.git\n   1a2b3c4..5d6e7f8  main -> main\n";

test.each([
  [PUSH, "pushed commits"],
  ["npm notice Publishing to https://example.invalid/ with tag latest\n", "published a package"],
  ["DROP DATABASE\n", "destroyed data"],
  ["Destroy complete! Resources: 3 destroyed.\n", "changed infrastructure"],
  ['deployment.apps "web" deleted\n', "changed infrastructure"],
])("%j is a surprise", (output, deed) => {
  expect(read(`Starting\n${output}`).surprises).toEqual([expect.stringContaining(deed)]);
});

test.each([
  "From example.invalid:shop.git\n   1a2b3c4..5d6e7f8  main -> origin/main\n",
  "npm notice Publishing to https://example.invalid/ with tag latest (dry-run)\n",
  " ✓ refuses DROP TABLE\nDROP TABLE orders;\n",
  'deployment.apps/web configured (dry run)\n  expected "Apply complete! Resources: 1 added"\n',
])("%j is not", (output) => {
  expect(read(output).surprises).toEqual([]);
});

test("what was expected, was announced or is only being shown is no surprise", () => {
  expect(read(PUSH, [script], [{ activity: "version_control", description: "Push" }]).surprises).toEqual([]);
  expect(read(PUSH, [script, { kind: "capability", name: "git.push" }]).surprises).toEqual([]);
  expect(read(PUSH, [{ kind: "file", access: "read", path: "/a.log" }]).surprises).toEqual([]);
});

test("errors are counted, and the sandbox's walls are recognised", () => {
  const output = "TypeError: a\n0 errors\nfatal: b\ntouch: cannot touch 'a': Read-only file system\n";
  expect(read(output)).toMatchObject({ errorLines: 2, walls: [expect.stringContaining("read-only")] });
});
