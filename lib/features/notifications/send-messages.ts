import { enqueue, handle } from "../use-case/job";
import { attemptDelivery } from "./attempt-delivery";
import { SEND_MESSAGES } from "./deliveries";

/**
 * Sends what is due on one channel, a message at a time, so a channel that hangs holds up only itself. A job
 * that finds its channel being served leaves its work to that job, whose row stays until all is done.
 */
export const sendMessages = handle(SEND_MESSAGES, async (services, { channelId }) => {
  const { db, sending, stopping, writer } = services;
  const underWay = sending.get(channelId);
  if (underWay) {
    underWay.mayHaveMore = true;
    return;
  }

  const turn = { mayHaveMore: true };
  sending.set(channelId, turn);
  try {
    while (turn.mayHaveMore && !stopping.aborted) {
      turn.mayHaveMore = false;
      const due = await db.delivery.findFirst({
        where: { channelId, nextAttemptAt: { lte: services.now() } },
        orderBy: [{ attempts: "asc" }, { id: "asc" }],
        include: { channel: true },
      });
      if (!due) continue;
      await attemptDelivery(services, due);
      turn.mayHaveMore = true;
    }
  } finally {
    sending.delete(channelId);
  }
  if (turn.mayHaveMore) await writer.commit((tx) => enqueue(tx, SEND_MESSAGES, { channelId }));
});
