import { describeConstraintRule, describePermission } from "../../../engine/capture/describe";
import type { Constraint } from "../../../engine/intent/constraint";
import type { IntentView } from "../../../features/intents/intent-view";
import { field, localTime, quoted } from "./layout";

export function describeConstraint({ description, rule }: Constraint): string {
  return `“${description}”: ${describeConstraintRule(rule)}`;
}

export function statusOf({ status, endReason, halted }: IntentView): string {
  return `${status}${endReason ? ` (${endReason})` : ""}${halted ? ", halted" : ""}`;
}

function waitingFor({ ref, pendingApprovals }: IntentView): string | false {
  const count = pendingApprovals === 1 ? "1 approval" : `${pendingApprovals} approvals`;
  return pendingApprovals > 0 && `${count}: remit approvals list --intent ${ref}`;
}

export function describeIntent(intent: IntentView, url: string): string[] {
  const { id, ref, structured, halt, approvedAt, endedAt } = intent;
  return [
    ...field("Intent", `${ref}: ${structured.what}`),
    ...field("Status", statusOf(intent)),
    ...field(
      "Halted",
      halt && `${localTime(halt.at)} by ${halt.byName}${halt.reason ? `: ${halt.reason}` : ""}`,
    ),
    ...field("Waits for", waitingFor(intent)),
    ...field("Risk", [structured.riskLevel, ...structured.riskReasons]),
    ...field("Agent", `${intent.agentName}${intent.agentMode === "shadow" ? ", in shadow mode" : ""}`),
    ...field("Workspace", intent.workspace),
    ...quoted("Request", intent.rawInput),
    ...field(
      "Granted",
      intent.grants.map((grant) => `${describePermission(grant)} (until ${localTime(grant.expiresAt)})`),
    ),
    ...field("Not granted", intent.ungranted.map(describePermission)),
    ...field("Rules out", structured.constraints.map(describeConstraint)),
    ...field("Opened", `${localTime(intent.createdAt)} by ${intent.senderName}`),
    ...field("Approved", approvedAt && `${localTime(approvedAt)} by ${intent.approvedByName}`),
    ...field("Ended", endedAt && localTime(endedAt)),
    ...field("Link", `${url}/intents/${id}`),
  ];
}
