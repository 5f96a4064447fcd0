"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { plural } from "@/components/ui/words";
import type { PlanSummary } from "@/lib/features/plans/plan-view";
import type { OutputOf } from "@/lib/features/use-cases";
import { planHref } from "./addresses";
import { PlanList } from "./plan-list";

type Plans = OutputOf<"listPlans">;

/** Shown only while there are any. */
export function HeldPlansCard({ initial, limit }: { initial: Plans; limit: number }): ReactNode {
  const { data } = useQuery({
    queryKey: ["held plans", limit],
    queryFn: ({ signal }) => readApi<Plans>(withQuery("/plans", { held: "true", limit }), signal),
    initialData: initial,
    refetchInterval: 2 * POLL_MS,
  });
  if (data.items.length === 0) return null;
  const all = (
    <ButtonLink href="/plans?status=held" variant="quiet" size="small">
      All held plans
    </ButtonLink>
  );
  return (
    <Card title="Plans held for a person" aside={all} flush>
      <PlanList plans={data.items} />
    </Card>
  );
}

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
        {detail ?? `It has ${plural(progress.held ?? 0, "held step")}. The others go on.`}
      </Notice>
    ));
}
