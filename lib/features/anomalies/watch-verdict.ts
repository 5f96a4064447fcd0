import { findDrift, followDrift } from "../../engine/anomalies/drift";
import { ANOMALY_LIMITS } from "../../engine/anomalies/limits";
import { followRefusals, wasStopped } from "../../engine/anomalies/misuse";
import { followHabits, stepOf } from "../../engine/anomalies/patterns";
import { subjectOf } from "../../engine/anomalies/terms";
import type { VerdictEvent } from "../audit/event-types";
import { sight, type Look } from "./look";
import { HABITS, RUN, SESSION, type Run } from "./states";

/** For every verdict, a held action's final one included. */
export async function watchRefusals(look: Look, run: Run, { facts, content }: VerdictEvent): Promise<void> {
  const { notebook, policy } = look;
  if (policy.capability_misuse === "off" || facts.decision === "ask") return;
  const { refusals } = await notebook.read(SESSION, run.agentSessionId);
  // Only leave for more than everyday work can wipe a count.
  if (facts.decision === "allow" && (refusals.length === 0 || facts.riskLevel === "low")) return;
  await notebook.edit(SESSION, run.agentSessionId);
  const [{ decision, approvalId }, { reasons, effects }] = [facts, content];
  const decidedAt = Date.parse(look.spot.time);
  // Only a refusal is counted by when it was proposed.
  const held =
    approvalId && decision === "deny"
      ? await look.db.approval.findUnique({ where: { id: approvalId }, select: { createdAt: true } })
      : null;
  const proposedAt = held?.createdAt.getTime() ?? decidedAt;
  sight(
    look,
    followRefusals(refusals, { decision, reasons, effects, workspace: run.workspace, proposedAt, decidedAt }),
  );
}

/** For an action's first verdict. What an agent tries while it is stopped is not its work. */
export async function watchCourse(
  look: Look,
  intentId: string,
  { facts, content }: VerdictEvent,
): Promise<void> {
  const { notebook, policy, spot } = look;
  if (wasStopped(facts.rules)) return;
  const run = await notebook.edit(RUN, intentId);
  if (policy.goal_drift !== "off" && run.hasRequest) {
    const relevance = followDrift(run.drift, subjectOf(content.action.parameters, run.workspace));
    if (
      relevance !== undefined &&
      run.curve.push([spot.seq, Math.floor(relevance * 100)]) > ANOMALY_LIMITS.curvePoints
    )
      run.curve.shift();
    sight(look, findDrift(run.drift, relevance));
  }
  if (policy.pattern_deviation !== "off") {
    const [from, to] = [run.lastStep, stepOf(content.effects)];
    run.lastStep = to;
    const unexpected = facts.rules.includes("behavior.unexpected");
    sight(look, followHabits(await notebook.edit(HABITS, run.agentId), { from, to, unexpected }));
  }
}
