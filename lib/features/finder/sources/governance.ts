import { CADENCE_NAMES, describeContents } from "../../../engine/audit/contents";
import { LIMITS } from "../../../engine/limits";
import { differenceSchema } from "../../../engine/world-model/compare";
import { describeDifference } from "../../../engine/world-model/describe-difference";
import { getExport } from "../../exports/read-exports";
import { listExportSchedules, toScheduleView } from "../../exports/schedules";
import { lookUpNames } from "../../identity/names";
import { listErasures } from "../../retention/erasures";
import { listHolds } from "../../retention/manage-holds";
import { getRunbook, listRunbooks } from "../../runbooks/read-runbooks";
import { getStream } from "../../streams/read-streams";
import { SYSTEM } from "../../use-case/actor";
import { readJson } from "../../use-case/stored-json";
import { readRequest } from "../../world-model/changes/change-store";
import { getChange, seesSuggestions } from "../../world-model/changes/read-changes";
import { currentWorldModel } from "../../world-model/current-world-model";
import { getOutline } from "../../world-model/read-invariants";
import { getScan } from "../../world-model/scans/scans";
import { candidatesOf, list, table } from "../source";

const rules = list({
  kind: "rule",
  opens: getOutline,
  async read({ services, db }) {
    const { invariants, standingGrants, document } = await currentWorldModel(services, db);
    return [
      ...invariants.map(({ id, description }) => ({ id, description, note: undefined })),
      ...standingGrants.map(({ entry: { id, description } }) => ({
        id,
        description,
        note: "standing grant",
      })),
      ...document.deprecated.map(({ id, description }) => ({ id, description, note: "deprecated" })),
    ].map(({ id, description, note }) => ({ id, title: description ?? id, details: [id, note] }));
  },
});

const changes = table({
  kind: "change",
  opens: getChange,
  refs: "MWR",
  async read({ db, actor }, rows) {
    const found = await db.worldModelChange.findMany({
      ...rows,
      where: { ...rows.where, source: seesSuggestions(actor) ? undefined : { not: "suggestion" } },
      select: { id: true, ref: true, request: true, difference: true },
    });
    return candidatesOf(found, ({ id, ref, request, difference }) => {
      const summary = describeDifference(readJson(differenceSchema, difference));
      const title = readRequest(request).change_description ?? "A change to the world model";
      return { id, title, details: [ref, summary] };
    });
  },
});

const scans = table({
  kind: "scan",
  opens: getScan,
  async read({ db }, rows) {
    const found = await db.scan.findMany({
      ...rows,
      select: { id: true, state: true, requesterId: true, createdAt: true },
    });
    const nameOf = await lookUpNames(
      db,
      found.map(({ requesterId }) => requesterId),
    );
    return found.map(({ id, state, requesterId, createdAt }) => ({
      id,
      title: "Scan for hidden state",
      details: [
        createdAt.toISOString().slice(0, 10),
        requesterId === SYSTEM ? "scheduled" : nameOf(requesterId),
        state,
      ],
    }));
  },
});

const runbooks = list({
  kind: "runbook",
  opens: getRunbook,
  async read({ services, actor }) {
    const { items } = await listRunbooks.run(services, actor, { limit: LIMITS.pageSize });
    return items.map(({ name, description }) => ({
      id: name,
      title: name,
      details: [description],
    }));
  },
});

const auditExports = table({
  kind: "export",
  opens: getExport,
  refs: "EXP",
  async read({ db }, rows) {
    const found = await db.export.findMany({ ...rows, select: { id: true, ref: true, requesterId: true } });
    const nameOf = await lookUpNames(
      db,
      found.map(({ requesterId }) => requesterId),
    );
    return found.map(({ id, ref, requesterId }) => ({ id, title: ref, details: [nameOf(requesterId)] }));
  },
});

const schedules = table({
  kind: "schedule",
  opens: listExportSchedules,
  async read({ db }, rows) {
    const found = await db.exportSchedule.findMany(rows);
    const nameOf = await lookUpNames(
      db,
      found.map(({ ownerId }) => ownerId),
    );
    return candidatesOf(found, (row) => {
      const { id, cadence, contents, ownerName } = toScheduleView(row, nameOf);
      const details = [describeContents(contents), contents.timeZone, ownerName];
      return { id, title: CADENCE_NAMES[cadence], details, more: ["export", cadence] };
    });
  },
});

const holds = table({
  kind: "hold",
  opens: listHolds,
  refs: "HOLD",
  async read({ db }, rows) {
    const found = await db.legalHold.findMany({ ...rows, select: { id: true, ref: true, reason: true } });
    return found.map(({ id, ref, reason }) => ({ id, title: reason, details: [ref] }));
  },
});

const erasures = table({
  kind: "erasure",
  opens: listErasures,
  refs: "ERA",
  async read({ db }, rows) {
    const found = await db.erasure.findMany({ ...rows, select: { id: true, ref: true } });
    return found.map(({ id, ref }) => ({ id, title: ref, details: [] }));
  },
});

const streams = table({
  kind: "stream",
  opens: getStream,
  async read({ db }, rows) {
    const found = await db.stream.findMany({ ...rows, select: { id: true, name: true, carries: true } });
    return found.map(({ id, name, carries }) => ({ id, title: name, details: [carries] }));
  },
});

/** The rules, and the record's keeping. */
export const GOVERNANCE_SOURCES = [
  rules,
  changes,
  scans,
  runbooks,
  auditExports,
  schedules,
  holds,
  erasures,
  streams,
];
