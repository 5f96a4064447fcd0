import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findLoop, findLoopAhead, isBlocked } from "./find-loop";
import { steadyArguments, steadyResult } from "./steady";
import { EMPTY_TRAIL, FAILURES_KEPT, follow } from "./trail";

const SEEDED = { seed: 7, numRuns: 500 };

/** `a1` is the call a with the result 1, `a1!` is a failure, and a bare `a` has no known result. */
const stepsOf = (text) =>
  text.split(" ").map((word) => ({ call: word[0], result: word[1], ok: !word.endsWith("!") }));
const trailOf = (steps) => steps.reduce(follow, EMPTY_TRAIL);
const flaggedIn = (steps) =>
  steps.flatMap((_step, at) => (findLoop(trailOf(steps.slice(0, at + 1))) ? at : []));
const times = (count, text) => Array(count).fill(text).join(" ");

describe("a loop", () => {
  test.each([1, 2, 3, 4, 5])("is a cycle of %i, from the end of its third repetition", (length) => {
    const steps = stepsOf(times(3, ["a1", "b1", "c1", "d1", "e1"].slice(0, length).join(" ")));
    expect(flaggedIn(steps)).toEqual([3 * length - 1]);
    expect(findLoop(trailOf(steps))).toEqual({ kind: "cycle", length, times: 3 });
  });

  test("is a fifth equal failure, whatever comes between", () => {
    const steps = stepsOf("a1! b1 a1! c1 a2 a1! d1 a3! a1! e1 a1!");
    expect(flaggedIn(steps)).toEqual([10]);
    expect(findLoop(trailOf(steps))).toEqual({ kind: "failure", length: 1, times: 5 });
  });

  test.each([
    ["polling with changing results", "a1 a2 a3 a4 a5 a6"],
    ["one result from many calls", "a1 b1 c1 d1 e1 f1 g1"],
    ["a passing check between edits", "a1 t1 b1 t1 c1 t1 d1 t1 e1 t1"],
    ["a failure that changes", "a1! a2! a3! a4! a5! a6!"],
    ["a cycle in which one result changes", "a1 b1 a1 b2 a1 b3 a1 b4"],
    ["a call whose results are unknown", times(9, "a")],
    ["a cycle of six", times(4, "a1 b1 c1 d1 e1 f1")],
  ])("is not %s", (_what, text) => {
    expect(flaggedIn(stepsOf(text))).toEqual([]);
  });
});

test("the loop ahead is of the call that would carry it on, and of no other", () => {
  const trail = trailOf(stepsOf(times(3, "a1 b1")));
  expect(["a", "b", "c"].map((call) => findLoopAhead(trail, call)?.length)).toEqual([
    2,
    undefined,
    undefined,
  ]);
  expect(findLoopAhead(trailOf(stepsOf(`${times(5, "a1!")} a2`)), "a")).toBeUndefined();
});

test("a loop that is blocked is told before one that is only flagged, and 0 never blocks", () => {
  const trail = trailOf(stepsOf("a1! b1 a1! c1 a1! a1! a1!"));
  expect(findLoop(trail, { cycle: 5, failure: 5 }).kind).toBe("failure");
  expect(findLoop(trail, { cycle: 5, failure: 8 }).kind).toBe("cycle");
  expect(isBlocked(findLoop(trail), { cycle: 0, failure: 0 })).toBe(false);
});

/** The definition, read off the whole history. */
function endsInLoop(steps) {
  const same = (one, other) =>
    one.result !== undefined && one.call === other.call && one.result === other.result;
  const isCycle = (length) =>
    steps.length >= 3 * length &&
    steps.slice(-3 * length).every((step, at, run) => same(step, run[at % length]));
  const last = steps.at(-1);
  const failures = last.ok ? [] : steps.filter((step) => !step.ok && same(step, last));
  return [1, 2, 3, 4, 5].some(isCycle) || failures.length >= 5;
}

test("it agrees with the definition at each step of any history", () => {
  const step = fc.record({
    call: fc.constantFrom("a", "b", "c"),
    result: fc.constantFrom("1", "1", "2", undefined),
    ok: fc.boolean(),
  });
  const run = fc
    .tuple(fc.array(step, { minLength: 1, maxLength: 6 }), fc.integer({ min: 1, max: 4 }))
    .map(([steps, count]) => Array(count).fill(steps).flat());
  fc.assert(
    fc.property(fc.array(run, { maxLength: 4 }), (runs) => {
      const steps = runs.flat();
      const expected = steps.flatMap((_step, at) => (endsInLoop(steps.slice(0, at + 1)) ? at : []));
      expect(flaggedIn(steps)).toEqual(expected);
    }),
    SEEDED,
  );
});

test("a trail stays small, however long the run", () => {
  const trail = trailOf(
    Array.from({ length: 1000 }, (_none, at) => ({ call: `${at}`, result: "1", ok: false })),
  );
  expect([trail.recent.length, trail.echoes.length, trail.failures.length]).toEqual([5, 5, FAILURES_KEPT]);
});

test("a running time is no change, at either end of a long result, and other numbers are", () => {
  const long = "a line of output\n".repeat(500);
  for (const around of [(text) => text, (text) => `${text}\n${long}`, (text) => long + text]) {
    const steady = (text) => steadyResult(around(text));
    expect(steady("1 failed in 0.9s")).toBe(steady("1 failed in 12.25s"));
    expect(steady("1 failed in 0.9s")).not.toBe(steady("2 failed in 0.9s"));
  }
});

test("a description is left out only beside a command", () => {
  expect(steadyArguments("Bash", { command: "ls", description: "Look again" })).toEqual({ command: "ls" });
  expect(steadyArguments("todo", { command: "add", description: "Milk" })).toHaveProperty("description");
});
