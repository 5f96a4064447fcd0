import { respondWithIntent, type IntentView } from "../intents/intent-view";
import { longPoll } from "../use-case/long-poll";
import type { Call } from "../use-case/use-case";

/** The intent once its checks are no longer running, or as it stands when the time is up. */
export function awaitChecks(
  call: Call<unknown>,
  intentId: string,
  { seconds, evenForPerson }: { seconds: number; evenForPerson: boolean },
): Promise<IntentView> {
  function isSettled({ status, verification: { state, checks } }: IntentView): boolean {
    // The intent is read before its attempt, so it may be a moment behind.
    const isRunning = state === "running" || (state === "verified" && status === "verifying");
    return !isRunning || (!evenForPerson && checks.some(({ approvalId }) => approvalId));
  }
  return longPoll(call, {
    intentId,
    seconds,
    look: () => respondWithIntent(call, { id: intentId }),
    isSettled,
  });
}
