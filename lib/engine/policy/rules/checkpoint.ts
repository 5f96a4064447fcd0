import type { Findings, Outcome } from "../findings";
import type { Situation } from "../situation";

const refusal = (rule: string): Outcome => ({ rule, decision: "deny", fails: ["sideEffectsAcceptable"] });

/** A change goes ahead only once it could be undone, and says so where it could not be undone whole. */
export function checkCheckpoint({ input: { facts } }: Situation, findings: Findings): void {
  const { fault, gaps = [] } = facts.checkpoint ?? {};
  if (fault !== undefined) {
    findings.add(refusal("checkpoint.failed"), () => ({
      message: `This may change the workspace, and no checkpoint could be taken first, because ${fault}.`,
      suggestion: "Try again shortly, and tell the user if it is refused again.",
    }));
  }
  for (const gap of gaps) {
    findings.rate("low", false);
    findings.add({ rule: "checkpoint.incomplete", decision: "allow", fails: [] }, () => ({
      message: `The checkpoint has no copy of ${gap}, so a rollback could not bring that back.`,
    }));
  }
  if (facts.checkpoint && facts.rollingBack && facts.execution?.purpose !== "compensation") {
    findings.add({ ...refusal("intent.rolling_back"), alwaysEnforced: true }, () => ({
      message: "This may change the workspace while the intent's work is being rolled back.",
      suggestion: "Wait a moment, and read the files again before you go on.",
    }));
  }
}

/** Reading stays possible past the limit on changed files, so that an agent can still report on its work. */
export function checkIntentLimits({ input: { facts, worldModel } }: Situation, findings: Findings): void {
  const { spent, checkpoint, execution } = facts;
  if (spent === undefined || execution?.purpose === "compensation") return;
  if (spent === "changedFiles" && !checkpoint) return;
  const [rule, noun] =
    spent === "changedFiles" ? ["limit.changed_files", "changed files"] : ["limit.actions", "actions"];
  findings.add(refusal(rule), () => ({
    message: `This intent has reached its limit of ${worldModel.limits[spent]} ${noun}.`,
    suggestion: "Stop, and tell the user. Further work needs a new intent.",
  }));
}
