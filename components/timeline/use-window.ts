import { keepPreviousData, useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import { POLL_MS, readApi } from "@/components/shell/read-api";
import { withQuery, type Query } from "@/components/ui/address";
import type { EventView } from "@/lib/features/audit/event-view";
import type { OutputOf } from "@/lib/features/use-cases";
import { followStream, type Connection } from "./follow-stream";
import type { TimelinePlace } from "./place";

export type StepPage = OutputOf<"listSteps">;

const REFRESH_DELAY_MS = 100;
/** However busy a run is, its window is read no more often than this. */
const REREAD_MS = 250;

const changesIntent = ({ type }: EventView): boolean =>
  !/^(?:action|model|spans)\./.test(type) || type === "action.changed";

/** The stream only says when to read again. An event that changes the intent also has its page rendered afresh. */
function useStream(intentId: string, after: number | undefined): Connection {
  const router = useRouter();
  const client = useQueryClient();
  const [connection, onConnection] = useState<Connection>("connecting");

  useEffect(() => {
    if (after === undefined) return;
    const filters = { queryKey: ["run", intentId], type: "active" } as const;
    let [isStale, isReading] = [false, false];
    let refresh: ReturnType<typeof setTimeout> | undefined;

    async function reread(): Promise<void> {
      for (isReading = true; isStale; await new Promise((resolve) => setTimeout(resolve, REREAD_MS))) {
        // A read that is under way may have begun too early. Cancelling it instead would starve a busy run.
        isStale = client.isFetching(filters) > 0;
        await client.refetchQueries(filters, { cancelRefetch: false });
      }
      isReading = false;
    }

    function refreshPage(): void {
      refresh ??= setTimeout(() => {
        refresh = undefined;
        router.refresh();
      }, REFRESH_DELAY_MS);
    }

    // The intent may have changed between the page and its first window.
    refreshPage();
    const stop = followStream(intentId, after, {
      onConnection,
      onEvents(batch) {
        isStale = true;
        if (!isReading) void reread();
        if (batch.some(changesIntent)) refreshPage();
      },
    });
    return () => {
      stop();
      clearTimeout(refresh);
    };
  }, [intentId, after, router, client]);

  return connection;
}

/** One window of a run, kept current. While the next is read, the last stays. Only an intent has a stream. */
export function useWindow(
  { runId, origin }: TimelinePlace,
  query: Query,
): { result: UseQueryResult<StepPage>; connection: Connection | undefined } {
  const path = withQuery(`/runs/${runId}/steps`, query);
  const result = useQuery({
    queryKey: ["run", runId, path],
    queryFn: ({ signal }) => readApi<StepPage>(path, signal),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (origin === "reported" || state.status === "error") && POLL_MS,
  });
  const router = useRouter();
  const hasJoined = result.data !== undefined && result.data.runId !== runId;
  // Its page then leads to the intent.
  useEffect(() => void (hasJoined && router.refresh()), [hasJoined, router]);
  const [firstSeq, setFirstSeq] = useState<number>();
  if (origin === "judged" && firstSeq === undefined && result.data) setFirstSeq(result.data.lastSeq);
  const connection = useStream(runId, firstSeq);
  return { result, connection: origin === "judged" ? connection : undefined };
}
