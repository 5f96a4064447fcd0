import { EventEmitter } from "node:events";
import type { NewEvent } from "./envelope";

type Listener = (event: NewEvent) => void;

/** The topic of events that belong to no intent: people, agents, credentials and the world model. */
export const INSTALLATION = "installation";

/** Announces events once they are durable. It is only a signal: listeners read the truth from the database. */
export class EventBus {
  private readonly emitter = new EventEmitter().setMaxListeners(0);

  publish(events: readonly NewEvent[]): void {
    for (const event of events)
      if (event.intentId !== null || !event.routine) this.emitter.emit(event.intentId ?? INSTALLATION, event);
  }

  /** `topic` is an intent's id or `INSTALLATION`. Returns the way to stop listening. */
  subscribe(topic: string, listener: Listener): () => void {
    this.emitter.on(topic, listener);
    return () => this.emitter.off(topic, listener);
  }

  /** Start watching before reading, and nothing that happens after the read can be missed. */
  watch(topics: readonly string[], matches: (event: NewEvent) => boolean = () => true): Watch {
    let changed = false;
    let wake: (() => void) | undefined;
    const stops = topics.map((topic) =>
      this.subscribe(topic, (event) => {
        if (!matches(event)) return;
        changed = true;
        wake?.();
      }),
    );
    return {
      async nextChange(timeoutMs, signal) {
        if (!changed && !signal?.aborted) {
          await new Promise<void>((resolve) => {
            const finish = (): void => {
              clearTimeout(timer);
              signal?.removeEventListener("abort", finish);
              resolve();
            };
            const timer = setTimeout(finish, timeoutMs);
            signal?.addEventListener("abort", finish);
            wake = finish;
          });
        }
        changed = false;
      },
      stop: () => stops.forEach((stop) => stop()),
    };
  }
}

export interface Watch {
  /** Resolves once something has matched since the last call, the time is up, or `signal` aborts. */
  nextChange(timeoutMs: number, signal?: AbortSignal): Promise<void>;
  stop(): void;
}
