import type { Grant } from "../../intent/permission";
import { standingGrantsFor } from "../../world-model/standing-grants";
import { alternativeTo } from "../alternatives";
import { shorten } from "../describe-effect";
import type { Findings, Outcome } from "../findings";
import { capabilityNeed, withBranchUnassumed } from "../permissions/capability-need";
import { compilePermission, type CompiledPermission } from "../permissions/compile-permission";
import { fileNeed } from "../permissions/file-need";
import { findCover, type Cover } from "../permissions/find-cover";
import type { Need } from "../permissions/need";
import { networkNeed } from "../permissions/network-need";
import { thisWould, type Situation } from "../situation";

const WAIT = "Wait for a person to approve it";

const compiledGrants = new WeakMap<Grant, CompiledPermission>();

function compileGrant(grant: Grant): CompiledPermission {
  let compiled = compiledGrants.get(grant);
  if (compiled === undefined) {
    compiledGrants.set(grant, (compiled = compilePermission(grant, Date.parse(grant.expiresAt))));
  }
  return compiled;
}

function held(rule: string): Outcome {
  return { rule, decision: "ask", fails: ["authorized"] };
}

function reportCover(
  need: Need,
  { permission, standing }: Cover,
  situation: Situation,
  findings: Findings,
): void {
  const { quote, scope } = permission.source;
  const report = (outcome: Outcome, ending: string, suggestion?: string): void =>
    findings.add(outcome, () => {
      const leave = quote
        ? `the grant for “${shorten(quote)}”`
        : `the permission for ${shorten(scope.join(", "))}`;
      return { message: `${thisWould(need.effect, situation)}, which ${leave} ${ending}.`, suggestion };
    });
  switch (standing) {
    case "in_force":
      return report({ rule: "intent.granted", decision: "allow", fails: [] }, "covers");
    case "requires_approval":
      return report(
        held("permission.requires_approval"),
        "covers only with approval of each use",
        `${WAIT}.`,
      );
    case "outside_hours": {
      const ending = `covers only in business hours (${situation.input.worldModel.businessHours.description})`;
      return report(held("permission.time_window"), ending, `${WAIT}, or try again in those hours.`);
    }
    case "expired":
      return report(
        held("permission.expired"),
        "covered until it expired",
        `${WAIT}, or have the user ask again.`,
      );
  }
}

function reportUncovered(need: Need, situation: Situation, findings: Findings): void {
  const { agent, intent } = situation.input;
  const fails: Outcome["fails"] = need.reversible
    ? ["goalAlignment", "authorized"]
    : ["goalAlignment", "authorized", "sideEffectsAcceptable"];
  findings.add({ rule: need.beyondProfile?.rule ?? "intent.not_granted", decision: "ask", fails }, () => {
    const profile = `the ${shorten(agent.profile)} profile`;
    const lack =
      intent.status === "approval_pending"
        ? `which ${profile} does not cover, and the request still awaits approval`
        : `which neither ${profile} nor the request covers`;
    const because = need.beyondProfile?.because ?? lack;

    return {
      message: `${thisWould(need.effect, situation)}, ${because}.`,
      suggestion: need.beyondProfile?.suggestion ?? `${WAIT}, or ${alternativeTo(need.effect)}.`,
    };
  });
}

/** Nothing critical is ever covered in advance. */
function coverByStandingGrant(need: Need, situation: Situation, findings: Findings): boolean {
  const { input } = situation;
  const strictNeed =
    need.effect.kind === "capability"
      ? capabilityNeed(withBranchUnassumed(need.effect), input.worldModel.sharedBranches)
      : need;
  const grant = standingGrantsFor(input.worldModel, input.agent, input.intent.workspace).find(
    ({ permissions }) => findCover(strictNeed, permissions, input)?.standing === "in_force",
  );
  if (!grant || need.risk === "critical") return false;
  findings.add({ rule: grant.entry.id, decision: "allow", fails: [] }, () => ({
    message: `${thisWould(need.effect, situation)}, which the standing grant “${shorten(grant.entry.description)}” covers.`,
  }));
  return true;
}

function authorise(need: Need | undefined, situation: Situation, findings: Findings): void {
  if (need === undefined) return;
  const { input } = situation;
  const profile = need.beyondProfile ? undefined : input.worldModel.profiles.get(input.agent.profile);
  const byProfile = profile && findCover(need, profile.permissions, input);
  if (byProfile?.standing === "in_force") return findings.rate("low", need.reversible);

  findings.rate(need.risk, need.reversible);
  const byGrant = findCover(need, input.intent.grants.map(compileGrant), input);
  if (byGrant?.standing !== "in_force" && coverByStandingGrant(need, situation, findings)) return;
  const cover = byGrant?.standing === "in_force" ? byGrant : (byProfile ?? byGrant);
  if (cover) reportCover(need, cover, situation, findings);
  else reportUncovered(need, situation, findings);
}

/** Each effect needs leave from the profile, a grant or a standing grant. What the profile covers is low risk, and needs no reason. */
export function checkAuthority(situation: Situation, findings: Findings): void {
  const { sharedBranches } = situation.input.worldModel;
  for (const effect of situation.capabilities)
    if (!effect.mapped) authorise(capabilityNeed(effect, sharedBranches), situation, findings);
  for (const file of situation.files) authorise(fileNeed(file, situation), situation, findings);
  for (const call of situation.calls) authorise(networkNeed(call, situation), situation, findings);
}
