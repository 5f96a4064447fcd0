import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { counted } from "@/components/ui/words";
import type { PlanSummary } from "@/lib/features/plans/plan-view";
import { planHref } from "./addresses";

export function HeldPlanNotices({ plans }: { plans: readonly PlanSummary[] }): ReactNode {
  return plans
    .filter(({ status, progress }) => status === "held" || (status === "running" && progress.held))
    .map(({ id, title, detail, progress }) => (
      <Notice
        key={id}
        tone="warn"
        title={`The plan “${title}” needs a person`}
        action={
          <ButtonLink href={planHref(id)} size="small" className="text-ink">
            Open the plan
          </ButtonLink>
        }
      >
        {detail ?? `It has ${counted(progress.held ?? 0, "held step")}. The others go on.`}
      </Notice>
    ));
}
