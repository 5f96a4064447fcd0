import { riskExceeds, type RiskLevel } from "../risk";
import type { WorldModel } from "./world-model";

export type ApprovalRule =
  | { mode: "automatic" }
  | { mode: "rejected" }
  | {
      mode: "people";
      quorum: number;
      /** The requester may not be one of the approvers. */
      separateDuties: boolean;
      /** The agent's owner may decide, whatever their role. */
      ownerMayApprove: boolean;
      intentExpirySeconds: number;
      actionExpirySeconds: number;
    };

/** Who decides at this risk. No model can have a critical request approved by fewer than two people. */
export function approvalRule(model: WorldModel, risk: RiskLevel): ApprovalRule {
  const level = model.approvals[risk];
  const mode = level.mode ?? (risk === "low" && level.quorum === undefined ? "automatic" : "people");
  const quorum = level.quorum ?? 1;
  if (risk === "critical" && (mode !== "people" || quorum < 2)) return { mode: "rejected" };
  if (mode !== "people") return { mode };

  const isGrave = riskExceeds(risk, "medium");
  return {
    mode,
    quorum,
    separateDuties: level.separate_duties ?? isGrave,
    ownerMayApprove: level.owner_may_approve ?? !isGrave,
    intentExpirySeconds: level.intent_expiry_seconds,
    actionExpirySeconds: level.action_expiry_seconds,
  };
}
