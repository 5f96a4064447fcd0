import type { Effect } from "../../effects/effect";
import { isStreamDevice } from "../../effects/paths";
import { changesNothing, claimsOf, covers, describeResource, isPath } from "../../plans/resources";
import { fallsShort, hasPower, POWERS, requiredShape, rolesWith, SHAPE_WORDS } from "../../plans/roles";
import { shorten } from "../describe-effect";
import type { Findings, Outcome } from "../findings";
import type { RoleFacts } from "../judgement";
import { thisWould, type Situation } from "../situation";

const refusal = (rule: string): Outcome => ({
  rule,
  decision: "deny",
  fails: ["authorized"],
  alwaysEnforced: true,
});

function isScratch(effect: Effect, { files }: Situation): boolean {
  if (effect.kind !== "file") return false;
  return isStreamDevice(effect.path) || files.some((file) => file.effect === effect && file.zone === "temp");
}

function changesOf(situation: Situation): Effect[] {
  return situation.effects.filter((effect) => !changesNothing(effect) && !isScratch(effect, situation));
}

function whoMayNot(name: RoleFacts["name"]): string {
  return name === "none" ? "an agent that has no role in this intent may not do" : `the ${name} may not do`;
}

function checkOwnership(situation: Situation, findings: Findings, owns: readonly string[]): void {
  const { workspace } = situation.territory;
  for (const resource of claimsOf(changesOf(situation), workspace, owns)) {
    if (owns.some((owned) => covers(owned, resource))) continue;
    const name = shorten(describeResource(resource, workspace));
    findings.add(refusal("role.not_owned"), () => ({
      message: `This would change ${isPath(resource) ? name : `“${name}”`}, which the step does not own.`,
      suggestion: "Keep to what the step owns, or give the step up so that the architect plans again.",
    }));
  }
}

/** Under an intent that names roles, each agent has the powers of its own, and only the engineer changes anything. */
export function checkRole(situation: Situation, findings: Findings): void {
  const { role, execution } = situation.input.facts;
  if (!role) return;
  const { name, power, owns } = role;
  if (power !== undefined) {
    if (hasPower(name, power)) return;
    return findings.add(refusal("role.lacks_power"), () => ({
      message: `This would ${POWERS[power]}, which ${whoMayNot(name)}.`,
      suggestion: `Leave it to the ${rolesWith(power).join(" or the ")}.`,
    }));
  }
  const mayApply = hasPower(name, "apply");
  if (mayApply && owns) return checkOwnership(situation, findings, owns);

  // Either sandbox is then read-only. An MCP server may work outside the agent's.
  const cannotWrite = execution
    ? execution.sandboxed
    : role.confined && situation.input.action.type !== "mcp_call";
  for (const effect of changesOf(situation)) {
    const isScript = effect.kind === "unknown" && effect.cause === "opaque";
    if (isScript && cannotWrite) continue;
    const planFirst = mayApply
      ? "Wait to be handed a step, or propose a plan."
      : "Report what you found instead.";
    findings.add(refusal(mayApply ? "role.unplanned" : "role.read_only"), () => ({
      message: `${thisWould(effect, situation)}, which ${whoMayNot(name)}${mayApply ? " outside a step of a plan" : ""}.`,
      suggestion: isScript ? "Have the server run it, with `execute`, where it cannot write." : planFirst,
    }));
  }
}

/** It goes by the action's own risk too, or a harmless request would be a way round. So it runs after all that rate. */
export function checkShape(situation: Situation, findings: Findings): void {
  const { facts, intent, worldModel } = situation.input;
  const { require_roles: risks } = worldModel.document.plans;
  const { shape = "single", filesOnly, execution } = facts;
  if (risks.length === 0 || shape === "runbook" || filesOnly || execution?.purpose === "compensation") return;
  const risk = [intent.request?.structured.riskLevel ?? "low", findings.risk].findLast((level) =>
    fallsShort(shape, requiredShape(risks, level)),
  );
  const [change] = risk === undefined ? [] : changesOf(situation);
  if (!risk || !change) return;
  findings.add({ rule: "role.required", decision: "deny", fails: ["authorized"] }, () => ({
    message: `${thisWould(change, situation)}, and at a ${risk} risk the world model requires ${SHAPE_WORDS[requiredShape(risks, risk)]}.`,
    suggestion: "Ask the user to name the intent's roles.",
  }));
}
