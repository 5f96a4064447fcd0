import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { recordEvent } from "../audit/record-event";
import { findUser } from "../identity/users";
import { enqueue } from "../use-case/job";
import { command } from "../use-case/use-case";
import { destinationOf, findChannel, hasMailbox } from "./channels";
import { queueDeliveries, SEND_MESSAGES, type Receiver } from "./deliveries";
import { deliveryViewSchema, viewDelivery } from "./delivery-view";

/** The outcome appears among the channel's deliveries. The caller stands in for "those who may decide". */
export const testChannel = command({
  permission: "channel:manage",
  input: z.object({ id: identifierSchema }),
  output: z.object({ id: z.string() }),
  async commit({ services, tx, actor, input: { id } }) {
    const channel = await findChannel(tx.db, id);
    if (channel.disabledAt) throw new RemitError("wrong_state", `${channel.name} is switched off.`);
    const destination = destinationOf(services, channel);
    let receivers: Receiver[] = [{}];
    if (destination.kind === "email") {
      const caller = await findUser(tx.db, actor.id);
      const own = destination.toDeciders && hasMailbox(caller) ? [caller.email] : [];
      receivers = [...new Set([...destination.addresses, ...own])].map((recipient) => ({ recipient }));
    }
    if (receivers.length === 0) {
      throw new RemitError("wrong_state", "The test would go to you, and your account has no email address.");
    }
    await queueDeliveries(tx, { channelId: id, occasion: "test" }, receivers);
    recordEvent(tx, {
      type: "channel.tested",
      actorId: actor.id,
      facts: { channelId: id },
      content: { name: channel.name },
    });
    return { id };
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});

/** Brings the next attempt forward, or makes one more after the last. */
export const retryDelivery = command({
  permission: "notification:retry",
  input: z.object({ id: identifierSchema }),
  output: deliveryViewSchema,
  async commit({ tx, actor, input: { id } }) {
    const { retryable, channelId, channelName } = await viewDelivery(tx.db, tx.now, id);
    if (!retryable) {
      const message =
        "Only a message that failed is tried again, while its approval waits and its channel is on.";
      throw new RemitError("wrong_state", message);
    }
    await tx.db.delivery.update({ where: { id }, data: { status: "pending", nextAttemptAt: tx.now } });
    enqueue(tx, SEND_MESSAGES, { channelId });
    recordEvent(tx, {
      type: "channel.retried",
      actorId: actor.id,
      facts: { channelId, deliveryId: id },
      content: { name: channelName },
    });
    return { id };
  },
  respond: ({ services }, { id }) => viewDelivery(services.db, services.now(), id),
});
