import { briefingFor } from "../../engine/world-model/briefing";
import type { WorldModel } from "../../engine/world-model/world-model";
import type { EventBody } from "../audit/event-types";
import { recordEvent } from "../audit/record-event";
import type { Call } from "../use-case/use-case";
import { identityOf } from "./installation";

type Read = Omit<EventBody<"world_model.read">["facts"], "received"> & {
  invariantId?: string;
  /** The model in force, when the read holds all the reader's rules in it. */
  delivers?: WorldModel | undefined;
};

/** Nothing of the model is handed out before its read is on record. */
export async function logRead({ services, actor }: Call<unknown>, read: Read): Promise<void> {
  const { invariantId, delivers, ...facts } = read;
  await services.writer.commit(async (tx) => {
    const where = { id: actor.id };
    const agent = delivers && (await tx.db.agent.findUnique({ where, include: { team: true } }));
    if (agent)
      await tx.db.agent.updateMany({
        where,
        data: { rulesDigest: briefingFor(delivers, identityOf(agent)).digest },
      });
    recordEvent(tx, {
      type: "world_model.read",
      actorId: actor.id,
      facts: { ...facts, received: agent ? true : undefined },
      content: { invariantId },
    });
  });
}
