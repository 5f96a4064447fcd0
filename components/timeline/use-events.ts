import { useRouter } from "next/navigation";
import { useEffect, useState } from "react";
import type { EventView } from "@/lib/features/audit/event-view";
import { followStream, type Connection } from "./follow-stream";

const REFRESH_DELAY_MS = 100;

/** An intent's events as they happen. One that changes the intent itself also has its page rendered afresh. */
export function useEvents(intentId: string): { events: EventView[]; connection: Connection } {
  const router = useRouter();
  const [events, setEvents] = useState<EventView[]>([]);
  const [connection, onConnection] = useState<Connection>("connecting");

  useEffect(() => {
    let received: EventView[] = [];
    let refresh: ReturnType<typeof setTimeout> | undefined;
    const stop = followStream(intentId, {
      onConnection,
      onEvents(batch) {
        received = received.concat(batch);
        setEvents(received);
        if (batch.every(({ type }) => /^(?:action|model)\./.test(type) && type !== "action.changed")) return;
        refresh ??= setTimeout(() => {
          refresh = undefined;
          router.refresh();
        }, REFRESH_DELAY_MS);
      },
    });
    return () => {
      stop();
      clearTimeout(refresh);
    };
  }, [intentId, router]);

  return { events, connection };
}
