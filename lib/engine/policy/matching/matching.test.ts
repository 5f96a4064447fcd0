import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { expandBraces } from "./braces";
import { OVERLAP } from "./overlap";
import { PathSet } from "./path-set";
import { globReach, literalReach } from "./path-shape";
import { nameCovers, parseName } from "./wildcard";

const RUNS = { seed: 20_260_304, numRuns: 1000 };
const ANCHORS = { workspace: "/w", home: "/h" };

/** The naive model: a regular expression, tried on every path of a small world. */
function naive(glob: string, below: boolean): RegExp {
  const source = glob
    .split("/")
    .map((name) =>
      name === "**" ? "(/[^/]+)*" : `/${name.replaceAll("*", "[^/]*").replaceAll("?", "[^/]")}`,
    )
    .join("");
  return new RegExp(`^${source}${below ? "(/.*)?" : ""}$`);
}

function pathsDownTo(depth: number): string[] {
  if (depth === 0) return [];
  const deeper = ["", ...pathsDownTo(depth - 1)];
  return ["a", "b", "ab", "ba"].flatMap((name) => deeper.map((rest) => `/${name}${rest}`));
}

const WORLD = pathsDownTo(4);
const glob = fc
  .array(fc.constantFrom("a", "b", "ab", "*", "a*", "*a", "?", "?b", "[ab]", "**"), {
    minLength: 1,
    maxLength: 3,
  })
  .map((names) => names.join("/"));

describe("PathSet", () => {
  it("covers a path exactly when the naive model does", () => {
    fc.assert(
      fc.property(glob, fc.constantFrom(...WORLD), (pattern, path) => {
        const covered = new PathSet([`/${pattern}`]).covers(literalReach(path), ANCHORS);
        expect(covered).toBe(naive(pattern, true).test(path));
      }),
      RUNS,
    );
  });

  it("never covers too much of a glob, and never misses an overlap with one", () => {
    fc.assert(
      fc.property(glob, glob, fc.boolean(), (pattern, touched, recursive) => {
        const set = new PathSet([`/${pattern}`]);
        const reach = globReach(`/${touched}`, recursive, []);
        const [inSet, inReach] = [naive(pattern, true), naive(touched, recursive)];
        const paths = WORLD.filter((path) => inReach.test(path));
        if (set.covers(reach, ANCHORS)) expect(paths.filter((path) => !inSet.test(path))).toEqual([]);
        if (paths.some((path) => inSet.test(path)))
          expect(set.overlap(reach, ANCHORS)).not.toBe(OVERLAP.none);
      }),
      RUNS,
    );
  });

  it("finishes on patterns that make backtracking matchers run for ever", () => {
    const set = new PathSet([`/${"*a".repeat(500)}b`, `/${"**/a/".repeat(300)}b`, `/${"[".repeat(4000)}`]);
    expect(set.covers(literalReach(`/b${"a".repeat(4000)}`), ANCHORS)).toBe(false);
    expect(set.covers(literalReach(`/b${"/a".repeat(2000)}`), ANCHORS)).toBe(false);
    expect(set.overlap(globReach(`/${"*a".repeat(500)}c`, false, []), ANCHORS)).toBe(OVERLAP.none);
  });
});

describe("names", () => {
  it.each([
    ["[a-c]x", "bx", true],
    ["[!a-c]x", "bx", false],
    ["[]]", "]", true],
    ["[[:digit:]]x", "1x", true],
    ["[id]", "[id]", true],
    ["\\*", "*", true],
    ["\\*", "a", false],
    ["a[", "a[", true],
  ])("%s against %s: %s", (pattern, name, expected) => {
    expect(nameCovers(parseName(pattern), name)).toBe(expected);
  });

  it("expands nested braces, and refuses too many", () => {
    expect(expandBraces("a{b,c{d,e}}{f}").sort()).toEqual(["ab{f}", "acd{f}", "ace{f}"]);
    expect(() => expandBraces("{a,b}".repeat(30))).toThrow(/alternatives/);
  });
});
