import { includesAgent } from "../../world-model/audience";
import type { Subject } from "../../world-model/conditions/subject";
import {
  askInFull,
  askQuickly,
  candidatesAmong,
  findBreach,
  type Ask,
  type Breach,
  type EnforcedInvariant,
} from "../../world-model/invariants";
import { subjectOf, type TracedEffect } from "../condition-subject";
import { shorten } from "../describe-effect";
import type { Explanation, Findings, Outcome } from "../findings";
import { thisWould, type Situation } from "../situation";

const SEARCHED_EFFECTS = 100;
const QUOTED_CHARS = 300;

const quoted = (text: string): string =>
  `“${shorten(text.replace(/\s+/g, " ").replace(/\.$/, ""), QUOTED_CHARS)}”`;

/** The effect that breaks it by itself, if one does. */
function culpritOf({ condition }: EnforcedInvariant, subject: Subject, ask: Ask): TracedEffect | undefined {
  if (ask(condition, { ...subject, effects: [] }) !== false) return undefined;
  return (subject.effects as readonly TracedEffect[])
    .slice(0, SEARCHED_EFFECTS)
    .find((effect) => ask(condition, { ...subject, effects: [effect] }) === true);
}

function outcomeOf({ entry, enforce }: EnforcedInvariant, { outcome }: Breach): Outcome {
  if (outcome === "waived") return { rule: entry.id, decision: "allow", fails: [] };
  const decision = outcome === "failed" ? "deny" : enforce.decision;
  return { rule: entry.id, decision, fails: ["constraintCompliance"], risk: enforce.risk };
}

function explain(invariant: EnforcedInvariant, breach: Breach, situation: Situation, ask: Ask): Explanation {
  const { entry, enforce } = invariant;
  const rule = `${entry.id}, ${quoted(entry.description)}`;
  if (breach.outcome === "waived") {
    const { context, expires } = breach.waiver.exception;
    return { message: `This is an exception to ${rule}, until ${expires}: ${quoted(context)}.` };
  }
  if (breach.outcome === "failed") {
    return {
      message: `This could not be checked against ${rule}, because its condition failed (${shorten(breach.failure)}).`,
      suggestion: "Tell the user, so that a manager can correct the rule.",
    };
  }
  const culprit = culpritOf(invariant, breach.subject, ask);
  const verb = enforce.decision === "ask" ? "needs a person under" : "breaks";
  return {
    message: `${culprit ? `${thisWould(culprit.effect, situation)}, which` : "This"} ${verb} ${rule}.`,
    suggestion:
      enforce.suggestion ??
      (enforce.decision === "ask"
        ? "Wait for a person to approve it."
        : "Do not look for another way to do it. Tell the user if the task cannot be done without it."),
  };
}

/** An invariant holds whatever has been granted. One whose condition fails denies. */
export function checkInvariants(situation: Situation, findings: Findings): void {
  const { worldModel, agent, facts, withoutShortcut } = situation.input;
  if (worldModel.enforced.length === 0) return;
  const subject = subjectOf(situation);
  const ask = withoutShortcut ? askInFull : askQuickly;
  for (const invariant of withoutShortcut
    ? worldModel.enforced
    : candidatesAmong(worldModel.enforced, subject)) {
    if (!includesAgent(invariant.entry.applies_to, agent, "to_bind")) continue;
    if (facts.filesOnly && !invariant.isAboutFiles) continue;
    const breach = findBreach(invariant, subject, ask);
    // A rule that holds with no effect at all is about the action, which has been judged already.
    if (!breach || (facts.filesOnly && ask(invariant.condition, { ...subject, effects: [] }) !== false))
      continue;
    findings.add(outcomeOf(invariant, breach), () => explain(invariant, breach, situation, ask));
  }
}
