import { describeResource } from "../../plans/resources";
import { shorten } from "../describe-effect";
import type { Findings, Outcome } from "../findings";
import type { Situation } from "../situation";

const HELD: Outcome = { rule: "lease.held", decision: "deny", fails: ["sideEffectsAcceptable"] };
const EXPIRED: Outcome = {
  rule: "lease.expired",
  decision: "deny",
  fails: ["authorized"],
  alwaysEnforced: true,
};
const OVERLAP: Outcome = { rule: "lease.overlap", decision: "allow", fails: [] };

/** Each thing has one owner at a time. */
export function checkLeases({ input: { facts }, territory }: Situation, findings: Findings): void {
  const { leased, fenced, overlap } = facts;
  if (leased) {
    findings.add(HELD, () => ({
      message: `This would change ${shorten(describeResource(leased.resource, territory.workspace))}, which ${leased.holder} holds.`,
      suggestion: "Work on something else, and try again once that has finished.",
    }));
  }
  if (fenced) {
    findings.add(EXPIRED, () => ({
      message: "This would act for a step whose lease has ended, so another may own its resources by now.",
      suggestion: "Stop working on this step.",
    }));
  }
  if (overlap) {
    findings.add(OVERLAP, () => ({
      message: `Another conversation, under ${overlap.ref}, has lately changed ${shorten(overlap.path)} too.`,
      suggestion: "Read it again before you change it.",
    }));
  }
}
