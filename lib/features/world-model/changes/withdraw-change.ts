import { z } from "zod";
import { identifierSchema, reasonSchema } from "../../../engine/text";
import { RemitError } from "../../../platform/errors";
import { command } from "../../use-case/use-case";
import { dropChange, findChange } from "./change-store";
import { changeViewSchema, viewChange } from "./change-view";

export const withdrawChange = command({
  permission: "world-model:propose",
  input: z.object({ id: identifierSchema, reason: reasonSchema.optional() }),
  output: changeViewSchema,
  async commit({ tx, actor, input }) {
    const change = await findChange(tx.db, input.id);
    const isOwners = (await tx.db.agent.count({ where: { id: change.requesterId, ownerId: actor.id } })) > 0;
    if (change.requesterId !== actor.id && !isOwners)
      throw new RemitError("forbidden", "Only its requester can withdraw a change. A manager can refuse it.");
    if (change.status !== "pending")
      throw new RemitError("wrong_state", `${change.ref} no longer waits: it is ${change.status}.`);
    const reason = input.reason || "Its requester took it back.";
    await dropChange(tx, change, { status: "withdrawn", actorId: actor.id, reason });
    return { id: change.id };
  },
  respond: (call, { id }) => viewChange(call, id),
});
