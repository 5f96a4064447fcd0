import Link from "next/link";
import type { ReactNode } from "react";
import { ActionBlocks, EffectsFact, ReasonsFact } from "@/components/actions/action-detail";
import { ActionOutput } from "@/components/actions/action-output";
import { powerOf } from "@/components/actions/action-parts";
import { CheckList } from "@/components/actions/check-list";
import { OpenedLinks } from "@/components/links/opened-links";
import { planHref } from "@/components/plans/addresses";
import { RunMonitor } from "@/components/running/run-monitor";
import { withQuery } from "@/components/ui/address";
import { RawRecord } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { counted } from "@/components/ui/words";
import type { ActionStep } from "@/lib/features/replay/steps";
import type { TimelinePlace } from "./place";
import { StepChanges } from "./step-changes";

function resultOf({ result, started, verdict: { facts, content } }: ActionStep): string {
  if (powerOf(content.action) && facts.decision === "allow") return "It was allowed, and has nothing to run.";
  if (result) {
    const exit = result.exitCode === undefined ? "" : `, with exit code ${result.exitCode}`;
    return `${result.ok ? "Succeeded" : "Failed"}${exit}. ${result.performedBy === "server" ? `Remit ran it${started?.sandboxed && facts.actionType === "command_execution" ? " in the sandbox" : ""}.` : "The agent reported this."}`;
  }
  if (facts.decision !== "allow")
    return facts.decision === "ask" ? "It waits for a person." : "It was not allowed to run.";
  return facts.execute ? "Remit is running it." : "The agent has not reported one.";
}

function checkpointOf({ verdict: { facts }, result, changed, changesUnknown }: ActionStep): string {
  if (changesUnknown) return `Taken, but what changed could not be recorded, because ${changesUnknown}.`;
  if (facts.purpose === "copy") return "It ran on a copy of the workspace.";
  if (facts.checkpoint === "remote") return "None: the agent is remote, so Remit cannot undo this.";
  if (facts.checkpoint === "away") return "None: the runner was away, so Remit cannot undo this.";
  if (facts.checkpoint === undefined) return "None, as it was not expected to change the workspace.";
  if (facts.checkpoint === "failed") return "None could be taken.";
  return result && !changed ? "Taken. Nothing that it covers changed." : "Taken.";
}

export function ActionStepDetail({ step, place }: { step: ActionStep; place: TimelinePlace }): ReactNode {
  const { runId: intentId, workspace = "", mayRollBack } = place;
  const { facts, content } = step.verdict;
  const isMonitored = step.started !== undefined && facts.actionType === "command_execution";
  const { contentBytes } = content.action.parameters;
  return (
    <>
      <ActionBlocks action={content.action} />
      {isMonitored && !step.result && <RunMonitor actionId={facts.actionId} running />}
      {step.changed && <StepChanges intentId={intentId} actionId={facts.actionId} />}
      <Facts>
        <ReasonsFact label="Why" reasons={content.reasons} version={facts.worldModelVersion} suggestions />
        <Fact label="Checks">
          <CheckList checks={facts.checks} />
        </Fact>
        <EffectsFact label="Effects" effects={content.effects} workspace={workspace} />
        <Fact label="Content">
          {typeof contentBytes === "number" &&
            `${counted(contentBytes, "byte")}, which the log does not keep`}
        </Fact>
        <Fact label="Result">{resultOf(step)}</Fact>
        <Fact label="Checkpoint">
          {facts.decision === "allow" && (
            <>
              {checkpointOf(step)}{" "}
              {mayRollBack &&
                (facts.checkpoint === "taken" || step.changed) &&
                facts.purpose !== "compensation" && (
                  <Link
                    href={`/intents/${intentId}/rollback?to=${facts.actionId}`}
                    prefetch={false}
                    className="link"
                  >
                    Roll back to before this action
                  </Link>
                )}
            </>
          )}
        </Fact>
        <Fact label="Plan">
          {facts.step && (
            <>
              <Link href={planHref(facts.step.planId, step.planStepId)} prefetch={false} className="link">
                Open the step “{step.planStepId}”
              </Link>
              {facts.step.approvalId && facts.decision === "allow" && (
                <>
                  .{" "}
                  <Link href={`/approvals/${facts.step.approvalId}`} prefetch={false} className="link">
                    The plan’s approval
                  </Link>{" "}
                  answered this action, so nobody was asked again.
                </>
              )}
            </>
          )}
        </Fact>
        <Fact label="Approval">
          {facts.approvalId && (
            <Link href={`/approvals/${facts.approvalId}`} className="link">
              {facts.decision === "ask" ? "Review it" : "See the decision"}
            </Link>
          )}
        </Fact>
        <Fact label="Judged under">
          <Link
            href={withQuery("/world-model/document", { version: facts.worldModelVersion })}
            prefetch={false}
            className="link"
          >
            World model {facts.worldModelVersion}
          </Link>
          , revision {facts.intentRevision} of the intent
        </Fact>
      </Facts>
      <OpenedLinks
        kind="action"
        id={facts.actionId}
        shownElsewhere={["part_of", "decided_by", "approved_in"]}
      />
      {isMonitored && step.result && <RunMonitor actionId={facts.actionId} running={false} />}
      {step.result && <ActionOutput actionId={facts.actionId} />}
      <RawRecord record={step.events} />
    </>
  );
}
