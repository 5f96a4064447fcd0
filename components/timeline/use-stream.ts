import { useQueryClient, type QueryKey } from "@tanstack/react-query";
import { useRouter } from "next/navigation";
import { useEffect, useEffectEvent, useState } from "react";
import type { EventView } from "@/lib/features/audit/event-view";
import { followStream, type Connection } from "./follow-stream";

const FIRST_REFRESH_MS = 100;

interface Following {
  /** Of the queries that are read again after any event. */
  queryKey: QueryKey;
  /** However busy the intent is, they are read no more often than this. */
  rereadMs: number;
  /** How soon after this event the whole page is rendered afresh, if it need be. */
  refreshMsOf: (event: EventView) => number | undefined;
}

/** Follows an intent's stream from after a `seq`. The stream only says when to read again. */
export function useStream(intentId: string, after: number | undefined, following: Following): Connection {
  const router = useRouter();
  const client = useQueryClient();
  const [connection, onConnection] = useState<Connection>("connecting");
  const latest = useEffectEvent(() => following);

  useEffect(() => {
    if (after === undefined) return;
    const filters = { queryKey: latest().queryKey, type: "active" } as const;
    let [isStale, isReading] = [false, false];
    let refresh: ReturnType<typeof setTimeout> | undefined;

    async function reread(): Promise<void> {
      for (
        isReading = true;
        isStale;
        await new Promise((resolve) => setTimeout(resolve, latest().rereadMs))
      ) {
        // A read that is under way may have begun too early. Cancelling it instead would starve a busy run.
        isStale = client.isFetching(filters) > 0;
        await client.refetchQueries(filters, { cancelRefetch: false });
      }
      isReading = false;
    }

    function refreshPage(delayMs: number): void {
      refresh ??= setTimeout(() => {
        refresh = undefined;
        router.refresh();
      }, delayMs);
    }

    // The intent may have changed between the page and the start of the stream.
    refreshPage(FIRST_REFRESH_MS);
    const stop = followStream(intentId, after, {
      onConnection,
      onEvents(batch) {
        isStale = true;
        if (!isReading) void reread();
        const delays = batch.flatMap((event) => latest().refreshMsOf(event) ?? []);
        if (delays.length > 0) refreshPage(Math.min(...delays));
      },
    });
    return () => {
      stop();
      clearTimeout(refresh);
    };
  }, [intentId, after, router, client]);

  return connection;
}
