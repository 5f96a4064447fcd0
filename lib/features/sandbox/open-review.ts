import { hasEnded } from "../../engine/intent/lifecycle";
import type { PathChange } from "../../platform/checkpoints/entry";
import { sha256 } from "../../platform/hashing";
import { newId } from "../../platform/ids";
import { redactText } from "../../platform/redaction/redact";
import type { Outcome } from "../../platform/workspace/workspace-host";
import type { Transaction } from "../../platform/writer/transaction";
import { closeApproval, findApproval, openApproval } from "../approvals/approval-store";
import type { SandboxSubject } from "../approvals/subjects";
import { recordEvent } from "../audit/record-event";
import type { Run } from "../execution/run-action";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { enqueue } from "../use-case/job";
import { situationOf } from "./find-bars";
import { COPY_LIMITS } from "./limits";
import { CLOSE_RUN, findRun, updateRun, type RunRecord } from "./run-store";

export interface CopyResult {
  outcome: Outcome;
  changes: PathChange[];
  /** How many of them may not be applied. */
  barred: number;
  skipped?: RunRecord["skipped"];
}

function subjectOf(
  { actionId, examination }: Run,
  { outcome, changes }: CopyResult,
  stored: string,
): SandboxSubject {
  const { action, site } = examination;
  const added = changes.filter(({ before }) => !before).length;
  const deleted = changes.filter(({ after }) => !after).length;
  return {
    kind: "sandbox",
    runId: actionId,
    workspace: site.workspace,
    command: action.type === "command_execution" ? redactText(action.parameters.command) : "",
    succeeded: outcome.ok,
    changesHash: sha256(stored),
    counts: { added, changed: changes.length - added - deleted, deleted },
  };
}

/**
 * Records what a run changed, and asks a person to review it. A review that could lead nowhere is withdrawn at
 * once, and is still where the changes are read and exported.
 */
export async function openReview(
  services: Services,
  tx: Transaction,
  run: Run,
  result: CopyResult,
): Promise<void> {
  const { actionId: runId, readSecret } = run;
  const { intentId, agentId } = run.examination.site;
  const { changes, barred, skipped } = result;
  const stored = await findRun(tx.db, {}, runId);
  enqueue(tx, CLOSE_RUN, { runId });
  if (changes.length === 0) {
    await updateRun(tx, stored, { state: result.outcome.ok ? "unchanged" : "failed", outcome: { skipped } });
    return;
  }

  const [approvalId, text] = [newId(), JSON.stringify(changes)];
  const update = { state: "review", approvalId, changes: text, outcome: { skipped, readSecret } } as const;
  if (!(await updateRun(tx, stored, update))) return;
  const subject = subjectOf(run, result, text);
  recordEvent(tx, {
    type: "sandbox.changed",
    actorId: SYSTEM,
    intentId,
    facts: { runId, approvalId, changes: changes.length, barred },
    content: { changesHash: subject.changesHash },
  });

  const { status, requesterId, worldModel } = await situationOf(services, tx, intentId);
  await openApproval(tx, {
    id: approvalId,
    agentId,
    intentId,
    subject,
    riskLevel: "medium",
    requesterId: stored.outcome.startedBy ?? requesterId,
    worldModel,
    maxSeconds: Math.min(COPY_LIMITS.reviewDays, worldModel.checkpoints.keepDays) * 86_400,
  });
  if (!hasEnded(status) && barred < changes.length) return;
  const reason = hasEnded(status) ? "Its intent had ended." : "None of its changes may be applied.";
  const approval = await findApproval(tx.db, {}, approvalId);
  await closeApproval(tx, approval, { status: "withdrawn", actorId: SYSTEM, reason });
}
