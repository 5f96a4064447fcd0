import type { Services } from "../services";

const LOOK_AGAIN_MS = 1000;

/** Resolves once the server has no such action of the intent under way. Throws if it shuts down first. */
export async function untilServerIsDone(
  services: Services,
  intentId: string,
  actionId?: string,
): Promise<void> {
  const { db, events, stopping } = services;
  // Actions have no index by intent, but their ids sort by time.
  const id = actionId ?? { gt: intentId };
  const watch = events.watch([intentId]);
  try {
    while ((await db.action.count({ where: { id, intentId, state: { in: ["queued", "started"] } } })) > 0) {
      stopping.throwIfAborted();
      await watch.nextChange(LOOK_AGAIN_MS, stopping);
    }
  } finally {
    watch.stop();
  }
}
