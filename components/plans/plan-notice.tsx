import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/time";
import type { PlanSummary, PlanView } from "@/lib/features/plans/plan-view";
import { planHref } from "./addresses";
import { FAULTS } from "./looks";
import { HoldControls } from "./steering";

interface Props {
  plan: PlanView;
  nextRound: PlanSummary | undefined;
  maySteer: boolean;
}

const linkTo = (href: string, label: string): ReactNode => (
  <ButtonLink href={href} size="small" className="text-ink">
    {label}
  </ButtonLink>
);

/** Why the plan stands where it does, and what a person can do about it. */
export function PlanNotice({ plan, nextRound, maySteer }: Props): ReactNode {
  const { status, fault, detail, heldAt, approvalId, handoffs } = plan;
  const asked = handoffs.findLast(({ state, kind }) => state === "open" && kind !== "implement");
  if (status === "approval_pending") {
    const review = approvalId && linkTo(`/approvals/${approvalId}`, "Review");
    return <Notice tone="warn" title="Nothing runs until this plan is approved" action={review} />;
  }
  if (status === "held") {
    return (
      <Notice
        tone="warn"
        title={fault ? `${FAULTS[fault]}, and no round is left` : "Nothing more can run until a person acts"}
        action={heldAt && maySteer && <HoldControls plan={plan} />}
      >
        {detail}
      </Notice>
    );
  }
  if (status === "failed") {
    return (
      <Notice
        tone="bad"
        title={fault ? FAULTS[fault] : "This plan failed"}
        action={nextRound && linkTo(planHref(nextRound.id), `Go to round ${nextRound.round}`)}
      >
        {detail}
      </Notice>
    );
  }
  if (status === "cancelling" || status === "cancelled") {
    const title =
      status === "cancelled" ? "This plan was cancelled" : "Its steps are being stopped and undone";
    return <Notice title={title}>{detail}</Notice>;
  }
  return (
    asked && (
      <Notice tone="accent" title={`It is with ${asked.agentName}, the ${asked.role}`}>
        If no answer comes, it is held for a person <RelativeTime iso={asked.expiresAt} />.
      </Notice>
    )
  );
}
