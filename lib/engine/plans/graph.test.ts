import fc from "fast-check";
import { expect, test } from "vitest";
import { assertOneOwner, graphOf, StepFault } from "./graph";
import { findShared } from "./resources";

const RESOURCES = [
  "/",
  "/w",
  "/w/a",
  "/w/ab",
  "/w/a/x",
  "/w/a/y",
  "/w/b",
  "/w/c",
  "/w/d",
  "service:a",
  "service:a/x",
];

const plans = fc
  .array(
    fc.record({
      needs: fc.array(fc.nat(7), { maxLength: 2 }),
      owns: fc.subarray(RESOURCES, { maxLength: 1 }),
    }),
    {
      minLength: 1,
      maxLength: 6,
    },
  )
  .map((steps) =>
    steps.map(({ needs, owns }, id) => ({
      id: `${id}`,
      owns,
      needs: needs.filter((n) => n < steps.length).map(String),
    })),
  );

function reaches(steps, from, to, seen = new Set()) {
  return steps[from].needs.some(
    (next) => next === to || (!seen.has(next) && reaches(steps, next, to, seen.add(next))),
  );
}

function faultOf(work) {
  try {
    work();
  } catch (error) {
    if (error instanceof StepFault) return error;
    throw error;
  }
}

test("cycles and rival owners are found exactly where a search of every pair finds them", () => {
  const seen = { cycle: 0, rivals: 0, sound: 0 };
  fc.assert(
    fc.property(plans, (steps) => {
      const inCycle = steps.filter(({ id }) => reaches(steps, id, id));
      if (inCycle.length > 0) {
        seen.cycle++;
        return void expect(inCycle).toContain(steps[faultOf(() => graphOf(steps)).position]);
      }
      const graph = graphOf(steps);
      for (const { id, needs } of steps)
        for (const needed of needs)
          expect(graph.order.indexOf(+needed)).toBeLessThan(graph.order.indexOf(+id));
      const areOrdered = (a, b) => a === b || reaches(steps, a.id, b.id) || reaches(steps, b.id, a.id);
      const rivals = steps.filter((a) => steps.some((b) => !areOrdered(a, b) && findShared(a.owns, b.owns)));
      const fault = faultOf(() => assertOneOwner(steps, graph, "/w"));
      seen[fault ? "rivals" : "sound"]++;
      if (fault) expect(rivals).toContain(steps[fault.position]);
      else expect(rivals).toEqual([]);
    }),
    { seed: 9, numRuns: 3000 },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
});
