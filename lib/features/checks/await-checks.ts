import { RemitError } from "../../platform/errors";
import { respondWithIntent, type IntentView } from "../intents/intent-view";
import { assertStillActive } from "../use-case/active-credentials";
import type { Call } from "../use-case/use-case";

/** The intent once its checks are no longer running, or as it stands when the time is up. */
export async function awaitChecks(
  call: Call<unknown>,
  intentId: string,
  { seconds, evenForPerson }: { seconds: number; evenForPerson: boolean },
): Promise<IntentView> {
  const { services, actor, signal } = call;
  const deadline = performance.now() + seconds * 1000;
  const watch = services.events.watch([intentId]);
  try {
    for (;;) {
      const view = await respondWithIntent(call, { id: intentId });
      const { state, checks } = view.verification;
      // The intent is read before its attempt, so it may be a moment behind.
      const unsettled = state === "running" || (state === "verified" && view.status === "verifying");
      const isHeld = checks.some(({ approvalId }) => approvalId);
      const timeLeft = deadline - performance.now();
      if (!unsettled || (isHeld && !evenForPerson) || timeLeft <= 0 || signal?.aborted) return view;
      await watch.nextChange(timeLeft, signal);
      if (signal?.aborted && services.stopping.aborted)
        throw new RemitError("unavailable", "Remit is stopping.");
      await assertStillActive(services.db, actor);
    }
  } finally {
    watch.stop();
  }
}
