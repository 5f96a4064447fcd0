import type { Services } from "../services";

const LOOK_AGAIN_MS = 1000;

/** Resolves once the server has no such action of the intent under way. Throws if it shuts down first. */
export async function untilServerIsDone(
  services: Services,
  intentId: string,
  which: { id?: string } = {},
): Promise<void> {
  const { db, events, stopping } = services;
  const watch = events.watch([intentId]);
  try {
    while (
      (await db.action.count({ where: { ...which, intentId, state: { in: ["queued", "started"] } } })) > 0
    ) {
      stopping.throwIfAborted();
      await watch.nextChange(LOOK_AGAIN_MS, stopping);
    }
  } finally {
    watch.stop();
  }
}
