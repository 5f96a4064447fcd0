import { z } from "zod";
import { ESCALATION_SECONDS } from "../../engine/access/routing";
import { identifierSchema, listOf, nameSchema } from "../../engine/text";
import type { Db } from "../../platform/database/client";
import { RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { findTeam, teamViewSchema, viewTeam } from "./teams";

const { soonestEscalation, latestEscalation, usualEscalation } = ESCALATION_SECONDS;
const SECONDS_RANGE = `must be a whole number of seconds from ${soonestEscalation} to ${latestEscalation}`;

const secondsSchema = z
  .int(SECONDS_RANGE)
  .min(soonestEscalation, SECONDS_RANGE)
  .max(latestEscalation, SECONDS_RANGE);
const memberIdsSchema = listOf(identifierSchema);

async function assertNameIsFree(db: Db, name: string, id: string): Promise<void> {
  if (await db.team.findFirst({ where: { name, id: { not: id } } })) {
    throw new RemitError("already_exists", "Another team already has this name.");
  }
}

async function setMembers(db: Db, teamId: string, memberIds: readonly string[]): Promise<void> {
  const ids = [...new Set(memberIds)];
  if ((await db.user.count({ where: { id: { in: ids } } })) < ids.length) {
    throw invalidField("memberIds", "must be the ids of people");
  }
  await db.teamMember.deleteMany({ where: { teamId } });
  await db.teamMember.createMany({ data: ids.map((userId) => ({ teamId, userId })) });
}

async function recordTeam(
  tx: Transaction,
  type: "team.created" | "team.changed",
  actorId: string,
  id: string,
): Promise<void> {
  const { name, escalateAfterSeconds, members } = await findTeam(tx.db, {}, id);
  const facts = { teamId: id, escalateAfterSeconds, memberIds: members.map(({ userId }) => userId) };
  recordEvent(tx, { type, actorId, facts, content: { name } });
}

export const createTeam = command({
  permission: "team:manage",
  input: z.object({
    name: nameSchema,
    memberIds: memberIdsSchema.default([]),
    escalateAfterSeconds: secondsSchema.default(usualEscalation),
  }),
  output: teamViewSchema,
  async commit({ tx, actor, input: { memberIds, ...settings } }) {
    const id = newId();
    await assertNameIsFree(tx.db, settings.name, id);
    await tx.db.team.create({ data: { ...settings, id, createdAt: tx.now } });
    await setMembers(tx.db, id, memberIds);
    await recordTeam(tx, "team.created", actor.id, id);
    return { id };
  },
  respond: ({ services, agents }, { id }) => viewTeam(services.db, agents, id),
});

/** `memberIds` replaces the members. Approvals that already wait keep their time to escalate. */
export const updateTeam = command({
  permission: "team:manage",
  input: z.object({
    id: identifierSchema,
    name: nameSchema.optional(),
    memberIds: memberIdsSchema.optional(),
    escalateAfterSeconds: secondsSchema.optional(),
  }),
  output: teamViewSchema,
  async commit({ tx, actor, agents, input: { id, memberIds, ...settings } }) {
    await findTeam(tx.db, agents, id);
    if (settings.name !== undefined) await assertNameIsFree(tx.db, settings.name, id);
    await tx.db.team.update({ where: { id }, data: settings });
    if (memberIds) await setMembers(tx.db, id, memberIds);
    await recordTeam(tx, "team.changed", actor.id, id);
    return { id };
  },
  respond: ({ services, agents }, { id }) => viewTeam(services.db, agents, id),
});

/** Refused while it has agents or channels, so that nobody stops, or starts, being told by accident. */
export const deleteTeam = command({
  permission: "team:manage",
  input: z.object({ id: identifierSchema }),
  output: z.object({ id: z.string() }),
  async commit({ tx, actor, agents, input: { id } }) {
    const { name, _count: held } = await findTeam(tx.db, agents, id);
    const kept = (["agents", "channels"] as const).filter((kind) => held[kind] > 0);
    if (kept.length > 0) {
      throw new RemitError(
        "wrong_state",
        `${name} still has ${kept.join(" and ")}. Move them out of it first.`,
      );
    }
    await tx.db.team.delete({ where: { id } });
    recordEvent(tx, { type: "team.deleted", actorId: actor.id, facts: { teamId: id }, content: { name } });
    return { id };
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});
