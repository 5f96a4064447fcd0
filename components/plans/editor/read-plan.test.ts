import { expect, test } from "vitest";
import { planSchema } from "@/lib/engine/plans/plan";
import { parseInput } from "@/lib/features/use-case/parse-input";
import { EXAMPLE_PLAN } from "./example";
import { placeRefusal, readPlan } from "./read-plan";

function problemsOf(yaml) {
  const read = readPlan(yaml);
  if (read.problems) return read.problems;
  try {
    parseInput(planSchema, read.plan);
    return [];
  } catch (error) {
    return placeRefusal(yaml, { detail: error.message, errors: error.details.errors });
  }
}

test("the example is a plan, however its lines end", () => {
  expect(problemsOf(EXAMPLE_PLAN)).toEqual([]);
  expect(readPlan(`\uFEFF${EXAMPLE_PLAN.replaceAll("\n", "\r\n")}`)).toEqual(readPlan(EXAMPLE_PLAN));
});

test.each([
  ["steps:\n  - id: a\n    check: ls\n    neds: [b]\n", 4, 'Step “a”: Unrecognized key: "neds".'],
  ["steps:\n  - id: a\n  - check: ls\n", 3, "Step 2: id is required."],
  ["title: Nothing\nsteps: []\n", 2, "The plan: steps must have a step."],
  ["steps:\n\t- id: a\n", 2, "YAML is indented with spaces, and this line has a tab."],
  ["- id: a\n", 1, "A plan has “steps:”, with a list of steps below it."],
  ["", 1, "A plan has “steps:”, with a list of steps below it."],
])("%j is refused at line %i", (yaml, line, message) => {
  expect(problemsOf(yaml)[0]).toMatchObject({ line, message });
});
