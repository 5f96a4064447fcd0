import { setTimeout as sleep } from "node:timers/promises";
import { hasEnded } from "../../../engine/intent/lifecycle";
import type { IntentView } from "../../../features/intents/intent-view";
import { messageOf } from "../../../platform/errors";
import { ApiCallError, type ApiCaller } from "../api-caller";
import { RUN_LIMITS } from "./limits";

/** Why no agent may work under the intent, if none may. */
export function whyStopped({ ref, status, endReason, halted }: IntentView): string | undefined {
  if (hasEnded(status)) return `${ref} has ended as ${status}${endReason ? ` (${endReason})` : ""}.`;
  return halted ? `${ref} was halted.` : undefined;
}

export const isRefusal = (error: unknown): error is ApiCallError & { status: number } =>
  error instanceof ApiCallError && (error.status ?? 500) < 500;

/** Looks until `look` finds something. It rejects once the server has refused, or been silent for too long. */
export async function watch<Found>(
  look: () => Promise<Found | undefined>,
  signal?: AbortSignal,
): Promise<Found> {
  for (let heardAt = performance.now(); ; await sleep(RUN_LIMITS.watchMilliseconds, undefined, { signal })) {
    try {
      const found = await look();
      if (found !== undefined) return found;
      heardAt = performance.now();
    } catch (error) {
      if (
        signal?.aborted ||
        isRefusal(error) ||
        performance.now() - heardAt > RUN_LIMITS.unheardSeconds * 1000
      )
        throw error;
    }
  }
}

/** Reads the intent until `isAwaited` holds. */
export function watchIntent(
  api: ApiCaller,
  id: string,
  isAwaited: (intent: IntentView) => boolean,
  signal: AbortSignal,
): Promise<IntentView> {
  return watch(async () => [await api("getIntent", { id }, signal)].find(isAwaited), signal);
}

/** Resolves with a sentence when the agent must end. Not knowing whether it was halted is such a case. */
export function untilStopped(api: ApiCaller, id: string, signal: AbortSignal): Promise<string | undefined> {
  return watchIntent(api, id, (intent) => whyStopped(intent) !== undefined, signal).then(
    whyStopped,
    (error: unknown) => `Its intent can no longer be read. ${messageOf(error)}`,
  );
}
