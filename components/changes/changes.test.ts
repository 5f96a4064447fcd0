import { structuredPatch } from "diff";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeChange } from "./describe-change";
import { numberLines } from "./number-lines";

const file = (hash, more = {}) => ({ kind: "file", mode: 0o644, size: 1, hash, ...more });
const ref = (value) => ({ kind: "ref", value });
const index = (staged) => ({ kind: "index", hash: staged, size: 1, staged });

describe("a change in words", () => {
  it.each([
    ["a", null, file("1"), "Added a", true],
    ["a", file("1"), null, "Deleted a", true],
    ["a", file("1"), file("2"), "Changed a", true],
    ["a", file("1"), file("1", { mode: 0o755 }), "Changed a, now executable (mode 644 to 755), same content"],
    ["a", null, { kind: "folder", mode: 0o755 }, "Added a/, folder"],
    ["a", file("1"), { kind: "link", target: "b\n" }, "Replaced a, was: file, now: link to b‹U+000A›", true],
    ["a", file("1", { database: true }), file("2", { database: true }), "Changed a, SQLite database"],
    ["a", file("1"), { kind: "unkept", cause: "too_large" }, "Changed a, no copy was kept: it is too large"],
    [".git/refs/heads/fix", null, ref("0123456789abcdef"), "Added git branch fix, at 0123456789"],
    [".git/HEAD", ref("ref: refs/heads/a"), ref("ref: refs/heads/b"), "Changed git HEAD, from a to b"],
    [".git/index", index("1"), index("2"), "Changed git index, what is staged"],
    ["a\nb ", null, file("1"), "Added a‹U+000A›b‹U+0020›", true],
  ])("%j: %j to %j", (path, before, after, said, opens = false) => {
    const { verb, name, notes, hasDiff } = describeChange({ path, before, after });
    expect([`${verb} ${name}`, ...notes].join(", ")).toBe(said);
    expect(hasDiff).toBe(opens);
  });
});

it("numbers each line as it is numbered in its file", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "+c", "-d", "\\e", ""), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(lines, lines, (old, fresh) => {
      const { hunks } = structuredPatch("", "", old.join("\n"), fresh.join("\n"), "", "", { context: 1 });
      for (const { before, after, text } of numberLines(hunks)) {
        if (before !== undefined) expect(text).toBe(old[before - 1]);
        if (after !== undefined) expect(text).toBe(fresh[after - 1]);
      }
    }),
    { seed: 5 },
  );
});
