import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { TONES } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import { can } from "@/lib/engine/access/permissions";
import { isTesting } from "@/lib/engine/rollouts/statuses";
import type { ApprovalView } from "@/lib/features/approvals/approval-view";
import type { RolloutSummary, RolloutView } from "@/lib/features/rollouts/rollout-view";
import type { Actor } from "@/lib/features/use-case/actor";
import { countTasks } from "./figures";
import { lookOf } from "./looks";
import { Progress } from "./progress";
import { RolloutControls } from "./rollout-controls";

const REVERTING = "Reverting retires this version for good, and puts back what it replaced.";

function nextStepOf(rollout: RolloutView, isChallenged: boolean): string | undefined {
  const { advice, status, riskHasRisen, enrolsRated } = rollout;
  switch (advice.kind) {
    case "too_early":
      if (riskHasRisen)
        return "More of the candidate’s tasks are risky than chance explains, so it cannot be adopted as things stand. Look at them, or end the rollout.";
      if (countTasks(rollout).assigned === 0)
        return `Nothing to do yet. It waits for this kind of work, in intents that have checks${enrolsRated ? " or that a person sent" : ""}.`;
      return "Let it run. Looking often does no harm, and Remit asks a manager once the candidate is proven.";
    case "adopt":
      return "Until a manager adopts it, tasks are still split between the two.";
    case "risky":
      return "Look at the risky tasks. Remit recommends it if the risk evens out, or a manager can end the rollout.";
    case "adopted":
      return `Nothing to do${isChallenged ? "" : ": Remit watches it, and flags a decline"}. ${REVERTING}`;
    case "declining":
      return `Agents get it until a manager decides. ${REVERTING}`;
    case "over":
      return status === "rejected" || status === "stopped" || status === "reverted"
        ? "No agent gets this version any more. A revised one can be tested."
        : undefined;
  }
}

function Deed({ verb, name, at }: { verb: string; name?: string; at?: string }): ReactNode {
  return (
    at && (
      <>
        {verb} by <bdi>{name}</bdi> <RelativeTime iso={at} />.{" "}
      </>
    )
  );
}

interface Props {
  rollout: RolloutView;
  /** Of its adoption, while that waits. */
  approval: ApprovalView | undefined;
  /** A running test that has the adopted strategy as its baseline. */
  challenger: RolloutSummary | undefined;
  role: Actor["role"];
}

export function AdviceCard({ rollout, approval, challenger, role }: Props): ReactNode {
  const { id, domain, advice, status, earlierTests, alarmIntentId, reason, adoptedAt, endedAt } = rollout;
  const { tone, icon: Icon } = lookOf(rollout);
  const mayInspect = can(role, "rollout:inspect");
  const isRiskier = mayInspect && isTesting(status) && rollout.riskHasRisen;
  return (
    <section
      aria-label="Recommendation"
      className="bg-surface flex gap-3.5 rounded-lg border p-4 shadow-xs sm:p-5"
    >
      <span className={clsx("grid size-9 shrink-0 place-items-center rounded-lg max-sm:hidden", TONES[tone])}>
        <Icon className="size-4.5" aria-hidden />
      </span>
      <div className="min-w-0 grow space-y-3.5">
        <div className="max-w-3xl space-y-1">
          <h2 className="text-[17px] leading-snug font-semibold tracking-tight">{advice.sentence}</h2>
          <p className="text-muted text-sm">{nextStepOf(rollout, challenger !== undefined)}</p>
        </div>
        {advice.kind === "too_early" && <Progress rollout={rollout} mayInspect={mayInspect} />}
        {challenger && (
          <Notice title="A candidate is being tested against it">
            While{" "}
            <Link href={`/rollouts/${challenger.id}`} prefetch={false} className="link">
              {challenger.ref}
            </Link>{" "}
            runs, only that test’s baseline gets this strategy, and those tasks are not watched for a decline.
            Reverting also ends that test.
          </Notice>
        )}
        {earlierTests > 0 && (
          <Notice tone="warn" title={`The same approach was in ${counted(earlierTests, "earlier test")}`}>
            Each test is another chance for luck, so trust a good result here less.{" "}
            <Link href={`/rollouts?domain=${encodeURIComponent(domain)}`} prefetch={false} className="link">
              See the domain’s rollouts
            </Link>
            .
          </Notice>
        )}
        {approval && !approval.standing.mayApprove && (
          <Notice
            title="Its adoption waits for approval"
            action={
              <ButtonLink href={`/approvals/${approval.id}`} size="small" className="text-ink">
                Open the approval
              </ButtonLink>
            }
          >
            {approval.standing.whyNot}
          </Notice>
        )}
        <div className="flex flex-wrap items-start gap-2 empty:hidden">
          {can(role, "rollout:manage") && (
            <RolloutControls id={id} domain={domain} advice={advice.kind} mayAdopt={!rollout.riskHasRisen} />
          )}
          {isRiskier && (
            <ButtonLink href={`/rollouts/${id}?arm=candidate&only=risky#tasks`}>
              See the risky tasks
            </ButtonLink>
          )}
          {alarmIntentId && mayInspect && (
            <ButtonLink href={`/intents/${alarmIntentId}`}>See the violation</ButtonLink>
          )}
          {advice.kind === "over" && can(role, "strategy:write") && (
            <ButtonLink href={`/strategies/new?from=${rollout.candidate.id}`}>Revise the strategy</ButtonLink>
          )}
        </div>
        {(adoptedAt ?? endedAt) && (
          <p className="text-muted text-xs wrap-anywhere">
            <Deed verb="Adopted" name={rollout.adoptedByName} at={adoptedAt} />
            <Deed
              verb={status === "reverted" ? "Reverted" : "Ended"}
              name={rollout.endedByName}
              at={endedAt}
            />
            {reason && status !== "stopped" && <bdi>“{reason}”</bdi>}
          </p>
        )}
      </div>
    </section>
  );
}
