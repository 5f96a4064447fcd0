import { RISK_LEVELS, type RiskLevel } from "../risk";
import { approvalRule, type ApprovalRule } from "./approval-rule";
import type { WorldModel } from "./world-model";

export interface RoutingChange {
  riskLevel: RiskLevel;
  /** Each completes "A request is …". */
  before: string;
  after: string;
}

function describe(rule: ApprovalRule): string {
  if (rule.mode !== "people") return rule.mode === "automatic" ? "approved with nobody asked" : "rejected";
  const who = rule.quorum === 1 ? "one person" : `${rule.quorum} people`;
  const apart = rule.separateDuties ? " other than the requester" : "";
  return `put to ${who}${apart}${rule.ownerMayApprove ? " (the agent's owner will do)" : ""}`;
}

/** The risks at which the two models have requests decided differently. */
export function routingChanges(base: WorldModel, draft: WorldModel): RoutingChange[] {
  return RISK_LEVELS.flatMap((riskLevel) => {
    const [before, after] = [
      describe(approvalRule(base, riskLevel)),
      describe(approvalRule(draft, riskLevel)),
    ];
    return before === after ? [] : { riskLevel, before, after };
  });
}
