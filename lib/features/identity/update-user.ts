import { z } from "zod";
import { roleSchema } from "../../engine/access/permissions";
import { identifierSchema, nameSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { interruptIntents } from "../intents/end-intent";
import { switchedSince } from "../use-case/switched-since";
import { command } from "../use-case/use-case";
import { revokeCredentials } from "./credentials";
import { changeUser, findUser, userViewSchema, viewUser } from "./users";

/**
 * Disabling a person ends every way in that they, or a thief, could have made: password, tokens, sessions,
 * and their agents' keys and open intents. Enabling restores none.
 */
export const updateUser = command({
  permission: "user:manage",
  input: z.object({
    id: identifierSchema,
    name: nameSchema.optional(),
    role: roleSchema.optional(),
    disabled: z.boolean().optional(),
  }),
  output: userViewSchema,
  async commit({ tx, actor, input: { id, name, role, disabled } }) {
    const user = await findUser(tx.db, id);
    const disabledAt = switchedSince(user.disabledAt, disabled, tx.now);
    await changeUser(tx, actor.id, id, { name, role, disabledAt });
    if ((await tx.db.user.count({ where: { role: "admin", disabledAt: null } })) === 0) {
      throw new RemitError(
        "wrong_state",
        `${user.name} is the only admin. Make someone else an admin first.`,
      );
    }
    if (disabled) {
      await tx.db.user.updateMany({ where: { id }, data: { passwordHash: null } });
      await revokeCredentials(tx, actor.id, { OR: [{ userId: id }, { agent: { ownerId: id } }] });
      const reason = "Its agent's owner was disabled.";
      await interruptIntents(tx, { agent: { ownerId: id }, actorId: actor.id, reason });
    }
    return { id };
  },
  respond: ({ services }, { id }) => viewUser(services.db, id),
});
