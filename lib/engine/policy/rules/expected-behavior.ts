import type { Effect } from "../../effects/effect";
import type { Behavior } from "../../intent/structured-intent";
import { onlyReads } from "../capability-traits";
import { shorten } from "../describe-effect";
import type { Findings, Outcome } from "../findings";
import { thisWould, type Situation } from "../situation";
import { isScratch } from "../touched-file";

const UNEXPECTED: Outcome = { rule: "behavior.unexpected", decision: "allow", fails: ["behavioralMatch"] };

interface Step {
  effect: Effect;
  activity: Behavior["activity"];
}

function activityOf(capability: string): Behavior["activity"] {
  if (capability.startsWith("git.") || capability.startsWith("forge.")) return "version_control";
  return capability === "package.install" ? "run" : "operate";
}

/** Reading and scratch files belong to any work, so they say nothing either way. */
function tellingSteps({ files, calls, capabilities, unknowns }: Situation): Step[] {
  const steps: Step[] = [];
  for (const effect of capabilities) {
    if (!onlyReads(effect.name)) steps.push({ effect, activity: activityOf(effect.name) });
  }
  for (const file of files) {
    const { effect } = file;
    if (effect.access === "read" || isScratch(file)) continue;
    steps.push({ effect, activity: effect.access === "write" ? "edit" : "delete" });
  }
  for (const effect of calls) steps.push({ effect, activity: "network" });
  for (const effect of unknowns) steps.push({ effect, activity: "run" });
  return steps;
}

/** Warns of an action that has nothing in common with the expected behaviour. It never stops one. */
export function checkExpectedBehavior(situation: Situation, findings: Findings): void {
  const expected = situation.input.intent.expectedBehavior.filter(({ activity }) => activity !== "other");
  if (expected.length === 0) return;
  const steps = tellingSteps(situation);
  const [first] = steps;
  if (!first || steps.some((step) => expected.some(({ activity }) => activity === step.activity))) return;
  findings.add(UNEXPECTED, () => {
    const behaviors = shorten(expected.map(({ description }) => description).join("; "), 200);
    return {
      message: `${thisWould(first.effect, situation)}, which is unlike the expected behaviour (${behaviors}).`,
    };
  });
}
