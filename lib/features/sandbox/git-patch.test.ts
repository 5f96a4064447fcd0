import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { scratchFolder } from "@/tests/support/scratch";
import { gitPatch } from "./git-patch";

// Paths are strings of bytes here, one character each.
const bytes = (text) => Buffer.from(text, "latin1");
const NAMES = [
  "a",
  "b",
  "two words",
  " ",
  "tab\t",
  "new\nline",
  'q"\\',
  "-x",
  "caf\xc3\xa9",
  "\xff",
  "a b/c",
];
const LINES = [
  "one\n",
  "two\n",
  "dos\r\n",
  "\n",
  "-- a/x\n",
  "\\ No newline\n",
  " \t\n",
  "cr\r",
  "end",
  "\ufeff😀\n",
];

const content = fc.oneof(
  {
    weight: 4,
    arbitrary: fc
      .array(fc.constantFrom(...LINES), { maxLength: 30, size: "max" })
      .map((lines) => Buffer.from(lines.join(""))),
  },
  fc.uint8Array({ maxLength: 200, size: "max" }).map((some) => Buffer.from(some)),
  fc.constantFrom(Buffer.alloc(0), Buffer.from("same\n")),
);
// No link leads to itself, since git cannot replace such a one with a folder.
const blob = fc.oneof(
  { weight: 4, arbitrary: fc.record({ mode: fc.constantFrom("100644", "100755"), bytes: content }) },
  fc.record({
    mode: fc.constant("120000"),
    bytes: fc.constantFrom(...NAMES).map((name) => bytes(`to ${name}`)),
  }),
);
const path = fc
  .array(fc.constantFrom(...NAMES), { minLength: 1, maxLength: 2 })
  .map((names) => names.join("/"));

/** Leaves out what would lie inside a file. */
function toTree(entries) {
  const tree = new Map(entries.filter(([, entry]) => entry).map(([name, entry]) => [name, { ...entry }]));
  return new Map(
    [...tree].filter(([name]) => ![...tree.keys()].some((other) => name.startsWith(`${other}/`))),
  );
}

function readTree(root, folder = "") {
  return fs.readdirSync(bytes(`${root}/${folder}`), "latin1").flatMap((name) => {
    const at = bytes(`${root}/${folder}${name}`);
    const stats = fs.lstatSync(at);
    if (stats.isDirectory()) return readTree(root, `${folder}${name}/`);
    const entry = stats.isSymbolicLink()
      ? { mode: "120000", bytes: fs.readlinkSync(at, "buffer") }
      : { mode: stats.mode & 0o100 ? "100755" : "100644", bytes: fs.readFileSync(at) };
    return [[folder + name, entry]];
  });
}

async function expectRoundTrip(before, after) {
  const { root, remove } = scratchFolder();
  onTestFinished(remove);
  for (const [name, { mode, bytes: held }] of before) {
    const at = `${root}/${name}`;
    fs.mkdirSync(bytes(at.slice(0, at.lastIndexOf("/"))), { recursive: true });
    if (mode === "120000") fs.symlinkSync(held, bytes(at));
    else fs.writeFileSync(bytes(at), held, { mode: parseInt(mode, 8) & 0o777 });
  }
  let patch = "";
  for (const name of [...new Set([...before.keys(), ...after.keys()])].sort())
    patch += await gitPatch(bytes(name), before.get(name), after.get(name));
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", ["apply", "--allow-empty"], { cwd: root, env, input: patch, stdio: "pipe" });
  expect(new Map(readTree(root))).toEqual(after);
}

it("gives the same tree through the real git apply", async () => {
  const side = fc.option(blob, { nil: undefined, freq: 4 });
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(path, side, side), { minLength: 1, maxLength: 10 }), (paths) =>
      expectRoundTrip(
        toTree(paths.map(([name, before]) => [name, before])),
        toTree(paths.map(([name, , after]) => [name, after])),
      ),
    ),
    { seed: 5, numRuns: 150 },
  );
});

it("writes a file that is too changed to compare as a whole", async () => {
  const tree = (word, end) => {
    const text = Array.from({ length: 5000 }, (_, line) => `${word} ${line}`).join("\r\n") + end;
    return new Map([["long", { mode: "100644", bytes: Buffer.from(text) }]]);
  };
  await expectRoundTrip(tree("old", ""), tree("new", "\n"));
});
