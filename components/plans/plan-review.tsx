import Link from "next/link";
import type { ReactNode } from "react";
import { Exact } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import type { PlanView } from "@/lib/features/plans/plan-view";
import type { ShownStep } from "@/lib/features/plans/step-store";
import { planHref } from "./addresses";
import { GatesFact } from "./gates-fact";
import { PlannedStep } from "./planned-step";
import { StepName } from "./step-name";

export interface ReviewedPlan {
  plan: PlanView;
  /** Every one, so that nothing is approved unseen. */
  steps: ShownStep[];
}

export function PlanReview({ plan, steps }: ReviewedPlan): ReactNode {
  const { id, title, why, runbook, authorName, workspace } = plan;
  return (
    <>
      <Facts>
        <Fact label="Plan">
          <Link href={planHref(id)} prefetch={false} className="link">
            <Exact text={title} />
          </Link>
          , by <bdi>{authorName}</bdi>
          {runbook && `, from the runbook ${runbook}`}
        </Fact>
        <Fact label="Its author says">{why && <bdi>“{why}”</bdi>}</Fact>
        <GatesFact plan={plan} />
      </Facts>
      <ol aria-label="Steps of the plan" className="divide-y border-y">
        {steps.map((step, position) => (
          <li
            key={step.id}
            className="space-y-3 py-4 [contain-intrinsic-size:auto_18rem] nth-[n+50]:[content-visibility:auto]"
          >
            <h2 className="text-sm font-semibold">
              <span className="text-muted font-normal">
                Step {position + 1} of {steps.length}:
              </span>{" "}
              <StepName step={step} />
            </h2>
            <PlannedStep step={step} workspace={workspace} />
          </li>
        ))}
      </ol>
    </>
  );
}
