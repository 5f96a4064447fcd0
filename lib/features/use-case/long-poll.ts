import { RemitError } from "../../platform/errors";
import type { NewEvent } from "../../platform/event-log/envelope";
import { assertStillActive } from "./active-credentials";
import type { Call } from "./use-case";

export interface Wait<Found> {
  intentId: string;
  seconds: number;
  /** Which of the intent's events are worth another look. By default, all. */
  matters?: (event: NewEvent) => boolean;
  look: () => Promise<Found>;
  isSettled: (found: Found) => boolean;
}

/** What `look` finds once it is settled, or when the time is up. A wait does not outlive its caller's credential. */
export async function longPoll<Found>(call: Call<unknown>, wait: Wait<Found>): Promise<Found> {
  const { services, actor, signal } = call;
  const deadline = performance.now() + wait.seconds * 1000;
  const watch = services.events.watch([wait.intentId], wait.matters);
  try {
    for (;;) {
      const found = await wait.look();
      const timeLeft = deadline - performance.now();
      if (wait.isSettled(found) || timeLeft <= 0 || signal?.aborted) return found;
      await watch.nextChange(timeLeft, signal);
      // Shutting down has cut the caller off, and the database closes next.
      if (signal?.aborted && services.stopping.aborted)
        throw new RemitError("unavailable", "Remit is stopping.");
      await assertStillActive(services.db, actor);
    }
  } finally {
    watch.stop();
  }
}
