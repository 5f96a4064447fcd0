"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { readApi } from "@/components/shell/read-api";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { ProgressBar } from "@/components/ui/progress-bar";
import { counted, formatCount } from "@/components/ui/words";
import type { BackTestView } from "@/lib/features/world-model/back-tests/back-tests";
import { BackTestReport } from "./back-test-report";

const PROGRESS_MS = 500;

const isUnderWay = (test: BackTestView | undefined): boolean =>
  test?.state === "queued" || test?.state === "running";

function Progress({ done, total }: { done: number; total: number }): ReactNode {
  return (
    <div className="space-y-2">
      <p className="text-muted text-sm">
        {total > 0
          ? `Replayed ${formatCount(done)} of ${counted(total, "action")}…`
          : "Starting the back-test…"}
      </p>
      <ProgressBar label="Back-test" done={done} total={total} />
    </div>
  );
}

/** Follows a back-test until it ends, and then shows what it found. */
export function BackTest({ id }: { id: string }): ReactNode {
  const {
    data: test,
    error,
    refetch,
  } = useQuery({
    queryKey: ["back-test", id],
    queryFn: ({ signal }) => readApi<BackTestView>(`/world-model/back-tests/${id}`, signal),
    refetchInterval: ({ state }) => isUnderWay(state.data) && PROGRESS_MS,
    refetchOnWindowFocus: false,
  });
  if (error) {
    return (
      <Notice
        tone="bad"
        role="alert"
        title="The back-test could not be read"
        action={
          <Button size="small" className="text-ink" onClick={() => void refetch()}>
            Try again
          </Button>
        }
      >
        {error.message}
      </Notice>
    );
  }
  if (!test || isUnderWay(test)) return <Progress done={test?.done ?? 0} total={test?.total ?? 0} />;
  if (test.state === "cancelled") return <Notice title="This back-test was cancelled before it finished." />;
  if (test.state === "failed" || !test.report)
    return (
      <Notice tone="bad" title="The back-test failed, so it says nothing about this change">
        {test.report?.failure}
      </Notice>
    );
  return <BackTestReport report={test.report} days={test.days} baseVersion={test.baseVersion} />;
}
