import { z } from "zod";
import { periodAround } from "../../engine/audit/cadence";
import { CADENCES } from "../../engine/audit/contents";
import { periodInput } from "../../engine/audit/period";
import { identifierSchema } from "../../engine/text";
import type { Db, ExportScheduleRow } from "../../platform/database/client";
import { notFound, RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { recordEvent } from "../audit/record-event";
import { lookUpNames } from "../identity/names";
import { SYSTEM } from "../use-case/actor";
import { enqueue, handle, type JobKind } from "../use-case/job";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { readJson } from "../use-case/stored-json";
import { command, query } from "../use-case/use-case";
import { checkContents, contentsInput, contentsOf, contentsSchema, newSampleSeed } from "./contents-input";
import { requestExport } from "./export-store";
import { EXPORT_LIMITS } from "./limits";

const RUN_SCHEDULE: JobKind<{ scheduleId: string }> = {
  name: "export.schedule",
  payload: z.object({ scheduleId: z.string() }),
};

const cadenceSchema = z.enum(CADENCES);
/** Each run draws a seed of its own, so that nobody knows its sample beforehand. */
const scheduledSchema = contentsSchema.omit({ sampleSeed: true });

const scheduleViewSchema = z.object({
  id: z.string(),
  cadence: cadenceSchema,
  contents: scheduledSchema,
  ownerId: z.string(),
  ownerName: z.string(),
  /** The period that it exports next, as soon as that is over. */
  next: z.object({ from: z.string(), to: z.string() }),
  createdAt: z.string(),
});
export type ScheduleView = z.infer<typeof scheduleViewSchema>;

export function toScheduleView(row: ExportScheduleRow, nameOf: (id: string) => string): ScheduleView {
  return {
    id: row.id,
    cadence: cadenceSchema.parse(row.cadence),
    contents: readJson(scheduledSchema, row.contents),
    ownerId: row.ownerId,
    ownerName: nameOf(row.ownerId),
    next: { from: row.nextFrom.toISOString(), to: row.nextTo.toISOString() },
    createdAt: row.createdAt.toISOString(),
  };
}

async function findSchedule(db: Db, id: string): Promise<ExportScheduleRow> {
  const row = await db.exportSchedule.findUnique({ where: { id } });
  if (!row) throw notFound("schedule");
  return row;
}

export const scheduleExport = command({
  permission: "audit:export",
  input: z
    .object({ cadence: cadenceSchema, timeZone: periodInput.timeZone, ...contentsInput })
    .omit({ sampleSeed: true })
    .superRefine(checkContents),
  output: scheduleViewSchema,
  async commit({ tx, actor, input }) {
    const { exportSchedules } = EXPORT_LIMITS;
    if ((await tx.db.exportSchedule.count()) >= exportSchedules)
      throw new RemitError(
        "wrong_state",
        `There are ${exportSchedules} schedules already. Delete one first.`,
      );
    const { cadence } = input;
    const contents = scheduledSchema.parse(contentsOf(input));
    const { from: nextFrom, to: nextTo } = periodAround(cadence, tx.now, contents.timeZone);
    const id = newId();
    const { frameworks, formats } = contents;
    const facts = { scheduleId: id, cadence, frameworks, formats };
    recordEvent(tx, { type: "export.scheduled", actorId: actor.id, facts });
    enqueue(tx, RUN_SCHEDULE, { scheduleId: id }, nextTo);
    return tx.db.exportSchedule.create({
      data: {
        id,
        cadence,
        contents: JSON.stringify(contents),
        ownerId: actor.id,
        nextFrom,
        nextTo,
        createdAt: tx.now,
      },
    });
  },
  respond: async ({ services: { db }, actor }, { id }) =>
    toScheduleView(await findSchedule(db, id), () => actor.name),
});

export const listExportSchedules = query({
  permission: "audit:export",
  input: pageInput,
  output: pageOf(scheduleViewSchema),
  async read({ services: { db }, input }) {
    const rows = await db.exportSchedule.findMany(newestFirst(input, {}));
    const nameOf = await lookUpNames(
      db,
      rows.map(({ ownerId }) => ownerId),
    );
    return toPage(rows, input.limit, byId, (shown) => shown.map((row) => toScheduleView(row, nameOf)));
  },
});

export const deleteExportSchedule = command({
  permission: "audit:export",
  input: z.object({ id: identifierSchema }),
  output: z.object({ id: z.string() }),
  async commit({ tx, actor, input }) {
    const { id, cadence } = await findSchedule(tx.db, input.id);
    const facts = { scheduleId: id, cadence: cadenceSchema.parse(cadence) };
    recordEvent(tx, { type: "export.unscheduled", actorId: actor.id, facts });
    return tx.db.exportSchedule.delete({ where: { id } });
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});

/** One period at a time, each from where the last ended, so that those missed while the server was down are made up. */
export const runSchedule = handle(RUN_SCHEDULE, ({ writer }, { scheduleId }) =>
  writer.commit(async (tx) => {
    const row = await tx.db.exportSchedule.findUnique({ where: { id: scheduleId } });
    if (!row || row.nextTo > tx.now) return;
    const contents = { ...readJson(scheduledSchema, row.contents), sampleSeed: newSampleSeed() };
    const period = { from: row.nextFrom.toISOString(), to: row.nextTo.toISOString() };
    await requestExport(tx, { requesterId: SYSTEM, period, contents, scheduleId });
    const { to: nextTo } = periodAround(cadenceSchema.parse(row.cadence), row.nextTo, contents.timeZone);
    await tx.db.exportSchedule.update({ where: { id: scheduleId }, data: { nextFrom: row.nextTo, nextTo } });
    enqueue(tx, RUN_SCHEDULE, { scheduleId }, nextTo);
  }),
);
