import { describeAction } from "../../describe-action";
import { describeLoop, isBlocked, WAY_OUT, type Loop } from "../../loops/find-loop";
import { shorten } from "../describe-effect";
import type { Findings, Outcome } from "../findings";
import type { Situation } from "../situation";

export const describeLoopOf = (loop: Loop, action: Parameters<typeof describeAction>[0]): string =>
  describeLoop(loop, `The call to ${describeAction(action, (text) => `“${shorten(text)}”`)}`);

const FLAGGED: Outcome = { rule: "loop.repeating", decision: "allow", fails: ["behavioralMatch"] };
const BLOCKED: Outcome = { rule: "loop.blocked", decision: "deny", fails: ["behavioralMatch"] };

export function checkLoop({ input: { action, facts, worldModel } }: Situation, findings: Findings): void {
  const { loop } = facts;
  if (!loop) return;
  findings.add(isBlocked(loop, worldModel.loopsBlockedAt) ? BLOCKED : FLAGGED, () => ({
    message: describeLoopOf(loop, action),
    suggestion: WAY_OUT,
  }));
}
