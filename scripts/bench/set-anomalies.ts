import { parse, stringify } from "yaml";
import type { AnomalyPolicy } from "../../lib/engine/anomalies/policy";
import type { ApiCaller } from "../../lib/interfaces/cli/api-caller";

/** The generated work breaks its constraint again and again, and halted sessions would be quicker to judge. */
export const WITHOUT_HALTS = { goal_drift: "warn", capability_misuse: "warn", resources: "warn" } as const;

export async function setAnomalies(admin: ApiCaller, anomalies: Partial<AnomalyPolicy>): Promise<void> {
  const model = parse((await admin("getWorldModel", {})).yaml) as object;
  const { approvalId = "" } = await admin("proposeChange", {
    change_type: "replace_model",
    proposed_change: { yaml: stringify({ ...model, anomalies }) },
    evidence: [{ type: "benchmark", document: "docs/development.md" }],
  });
  await admin("approve", { id: approvalId });
}
