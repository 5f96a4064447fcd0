import { RISK_LEVELS } from "../../risk";
import { approvalRule } from "../approval-rule";
import { error, warning, type Fault } from "../problem";
import type { WorldModel } from "../world-model";
import type { Surroundings } from "./installation";

const SHORTEST_WAIT_SECONDS = 1;

const people = (count: number): string => (count === 1 ? "one person" : `${count} people`);

function checkChanges({ policies }: WorldModel, { installation, previous }: Surroundings): Fault[] {
  const { quorum } = policies.memory_write;
  if (!installation || quorum === 1) return [];
  const { managers } = installation.people;
  // A requester never counts towards a quorum, and may be a manager. One having left must not block other changes.
  const isRaised = quorum > (previous?.policies.memory_write.quorum ?? 0);
  if (managers > quorum || (managers === quorum && !isRaised)) return [];
  const message = `This would lock out every approver: a change would need ${quorum} managers or admins besides its requester, and there are ${managers} in all.`;
  return [error("approvers", ["policies", "memory_write", "quorum"], message)];
}

function checkRisks(model: WorldModel, { installation, previous }: Surroundings): Fault[] {
  const rules = RISK_LEVELS.map((risk) => ({ risk, rule: approvalRule(model, risk) }));
  const asked = rules.filter(({ risk }) => risk !== "low");
  if (asked.every(({ rule }) => rule.mode !== "people"))
    return [
      error(
        "approvers",
        ["approvals"],
        "This would lock out every approver: no risk above low goes to people.",
      ),
    ];

  return rules.flatMap(({ risk, rule }, index) => {
    const at = ["approvals", risk];
    if (rule.mode === "automatic" && rules.slice(index).every((other) => other.rule.mode !== "people"))
      return error(
        "approvers",
        at,
        `Nobody could approve a held ${risk}-risk action, as no higher risk goes to people.`,
      );
    if (rule.mode === "rejected" && risk === "low")
      return warning("approvers", at, "Everyday requests would be rejected, and all their actions denied.");
    if (rule.mode === "automatic" && risk !== "low")
      return warning("approvers", at, `A ${risk}-risk request would be approved with nobody asked.`);
    if (rule.mode !== "people") return [];
    if (Math.min(rule.intentExpirySeconds, rule.actionExpirySeconds) < SHORTEST_WAIT_SECONDS)
      return error(
        "approvers",
        at,
        `This would lock out every approver: a ${risk} risk would expire at once.`,
      );
    const available = (installation?.people.approvers ?? Infinity) + (rule.ownerMayApprove ? 1 : 0);
    if (available >= rule.quorum) return [];
    // Critical is rejected by default anyway, and people who have since left must not block unrelated changes.
    const isNew = risk !== "critical" && previous?.approvals[risk].quorum !== rule.quorum;
    const message = `a ${risk} risk would need ${people(rule.quorum)}, and only ${available} may approve it.`;
    return isNew
      ? error("approvers", at, `This would lock out every approver: ${message}`)
      : warning("approvers", at, `For now, ${message}`);
  });
}

export function checkApprovers(model: WorldModel, surroundings: Surroundings): Fault[] {
  return [...checkChanges(model, surroundings), ...checkRisks(model, surroundings)];
}
