import type { EventView } from "@/lib/features/audit/event-view";

export type Connection = "connecting" | "live" | "reconnecting";

interface Listener {
  /** Each event exactly once, in order. */
  onEvents(events: EventView[]): void;
  onConnection(connection: Connection): void;
}

const RETRY_MS = { first: 500, longest: 10_000 };
/** What a dropped connection missed is handed on in batches of this many. */
const BATCH_SIZE = 2000;
/** The server speaks at least every 15 s, so a longer silence is a connection that died unannounced. */
const SILENCE_MS = 40_000;

/** Follows an intent's events from after a `seq`, resuming after the last one seen. Returns a way to stop. */
export function followStream(intentId: string, after: number, listener: Listener): () => void {
  let source: EventSource | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let lastSeq = after;
  let retryMs = RETRY_MS.first;
  const batch: EventView[] = [];

  function flush(): void {
    if (batch.length > 0) listener.onEvents(batch.splice(0));
  }

  function schedule(work: () => void, delayMs: number): void {
    clearTimeout(timer);
    timer = setTimeout(work, delayMs);
  }

  function close(): void {
    clearTimeout(timer);
    source?.close();
  }

  // A browser retries by itself, but gives up for good at a proxy's first error page.
  function retry(): void {
    close();
    flush();
    listener.onConnection("reconnecting");
    schedule(open, retryMs);
    retryMs = Math.min(retryMs * 2, RETRY_MS.longest);
  }

  function open(): void {
    close();
    // A browser allows six connections to a host, which tabs in the background must not use up.
    if (document.hidden) return;
    source = new EventSource(`/api/v1/intents/${intentId}/stream?after=${lastSeq}`);
    schedule(retry, SILENCE_MS);
    source.onerror = retry;
    source.onmessage = ({ data }: MessageEvent<string>) => {
      const event = JSON.parse(data) as EventView;
      lastSeq = event.seq;
      if (batch.push(event) >= BATCH_SIZE) flush();
    };
    source.addEventListener("caught-up", () => {
      flush();
      retryMs = RETRY_MS.first;
      listener.onConnection("live");
      schedule(retry, SILENCE_MS);
    });
  }

  open();
  document.addEventListener("visibilitychange", open);
  return () => {
    document.removeEventListener("visibilitychange", open);
    close();
  };
}
