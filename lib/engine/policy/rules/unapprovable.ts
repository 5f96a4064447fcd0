import { approvalRule } from "../../world-model/approval-rule";
import type { Findings } from "../findings";
import type { Situation } from "../situation";

/** What asks is at least a medium risk. Where nobody may approve its risk, there is nobody to ask. */
export function refuseUnapprovable({ input }: Situation, findings: Findings): void {
  if (findings.decision !== "ask") return;
  findings.rate("medium", true);
  const { risk } = findings;
  if (approvalRule(input.worldModel, risk).mode !== "rejected") return;
  findings.add(
    { rule: "risk.rejected", decision: "deny", fails: ["sideEffectsAcceptable", "authorized"] },
    () => ({
      message: `This would need approval as a ${risk} risk, and the world model lets nobody give that.`,
      suggestion: "Leave this step to a person, or find a way that can be undone.",
    }),
  );
}
