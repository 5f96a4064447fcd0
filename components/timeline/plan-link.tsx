import Link from "next/link";
import type { ReactNode } from "react";
import { planHref } from "@/components/plans/addresses";
import type { EventView } from "@/lib/features/audit/event-view";

/** Nothing, for an event that is not of a plan. */
export function PlanLink({ event }: { event: EventView | undefined }): ReactNode {
  const [planId, given] = [event?.facts.planId, event?.content.stepId];
  if (!event?.readable || typeof planId !== "string") return null;
  const stepId = typeof given === "string" ? given : undefined;
  return (
    <Link href={planHref(planId, stepId)} prefetch={false} className="link block w-fit text-sm">
      {stepId === undefined ? "Open the plan" : "Open the step in its plan"}
    </Link>
  );
}
