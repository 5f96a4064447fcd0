"use client";

import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, type ReactNode } from "react";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { Card } from "@/components/ui/page";
import type { Relevance } from "@/lib/features/anomalies/read-metrics";

const RelevanceChart = lazy(() => import("./relevance-chart"));

/** Nothing until the run is long enough to have a curve. */
export function RelevanceCard({
  initial,
  live,
  aside,
}: {
  initial: Relevance;
  live: boolean;
  aside?: ReactNode;
}): ReactNode {
  const { data } = useQuery({
    queryKey: ["relevance", initial.intentId],
    queryFn: ({ signal }) => readApi<Relevance>(`/intents/${initial.intentId}/relevance`, signal),
    initialData: initial,
    refetchInterval: live && POLL_MS,
  });
  if (data.points.length === 0) return null;
  return (
    <Card title="Relevance to the request" aside={aside}>
      <Suspense fallback={<div className="h-46" />}>
        <RelevanceChart curve={data} />
      </Suspense>
    </Card>
  );
}
