import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { readApi } from "@/components/shell/read-api";
import { withQuery } from "@/components/ui/address";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { OutputOf } from "@/lib/features/use-cases";
import { planKey } from "./addresses";

type Details = OutputOf<"listPlanSteps">;

/** So many steps from this position on, kept current. */
export function useStepDetails(planId: string, cursor: number, limit: number): UseQueryResult<Details> {
  return useQuery({
    queryKey: [...planKey(planId), "steps", cursor, limit],
    queryFn: ({ signal }) => readApi<Details>(withQuery(`/plans/${planId}/steps`, { cursor, limit }), signal),
  });
}

/** What stands in for something that has not been read. */
export function Unread({ what, query }: { what: string; query: UseQueryResult }): ReactNode {
  const { error, refetch } = query;
  if (!error) return <p className="text-muted text-sm">Reading {what}…</p>;
  const again = (
    <Button size="small" className="text-ink" onClick={() => void refetch()}>
      Try again
    </Button>
  );
  return (
    <Notice tone="bad" role="alert" title={`Remit could not read ${what}`} action={again}>
      {error.message}
    </Notice>
  );
}
