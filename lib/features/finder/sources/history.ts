import { z } from "zod";
import { differenceSchema } from "../../../engine/world-model/compare";
import { describeDifference } from "../../../engine/world-model/describe-difference";
import type { Db, Prisma } from "../../../platform/database/client";
import { positionSchema } from "../../use-case/paging";
import { parseInput } from "../../use-case/parse-input";
import { ifReadable, readJson } from "../../use-case/stored-json";
import { lookUpVersions } from "../../world-model/current-world-model";
import { listVersions } from "../../world-model/read-versions";
import { snapshotMetadataSchema } from "../../world-model/snapshots/snapshot-store";
import { getSnapshot } from "../../world-model/snapshots/snapshots";
import { BATCH_SIZE, type Batch, type Source } from "../source";

type Candidates = Batch["candidates"];

/** Both kinds are read newest first, by their version's number. */
function byNumber(read: (db: Db, below: number | undefined) => Promise<Candidates>): Source["batch"] {
  return async ({ db }, after) => {
    const { cursor } = parseInput(z.object({ cursor: positionSchema.optional() }), { cursor: after });
    const candidates = await read(db, cursor);
    return { candidates, next: candidates[BATCH_SIZE - 1]?.position };
  };
}

async function readVersions(db: Db, where: Prisma.WorldModelWhereInput): Promise<Candidates> {
  const rows = await db.worldModel.findMany({
    where,
    orderBy: { number: "desc" },
    take: BATCH_SIZE,
    omit: { yaml: true },
  });
  const changes = await db.worldModelChange.findMany({
    where: { newNumber: { in: rows.map(({ number }) => number) } },
    select: { newNumber: true, difference: true },
  });
  return rows.map(({ number, version, createdAt }) => {
    const made = changes.find(({ newNumber }) => newNumber === number);
    const summary = made
      ? ifReadable(() => describeDifference(readJson(differenceSchema, made.difference)))
      : "the first version";
    return {
      id: version,
      position: String(number),
      title: `World model ${version}`,
      details: [summary, createdAt.toISOString().slice(0, 10)],
    };
  });
}

const versions: Source = {
  kind: "version",
  opens: listVersions,
  named: async ({ db }, key) =>
    "name" in key && key.of === "version" ? readVersions(db, { version: key.name }) : [],
  batch: byNumber((db, lt) => readVersions(db, { number: { lt } })),
};

async function readSnapshots(db: Db, where: Prisma.SnapshotWhereInput): Promise<Candidates> {
  const rows = await db.snapshot.findMany({
    where,
    orderBy: { modelNumber: "desc" },
    take: BATCH_SIZE,
    select: { id: true, modelNumber: true, metadata: true },
  });
  const versionOf = await lookUpVersions(
    db,
    rows.map(({ modelNumber }) => modelNumber),
  );
  return rows.map(({ id, modelNumber, metadata }) => ({
    id,
    position: String(modelNumber),
    title: id,
    details: [
      `of ${versionOf(modelNumber)}`,
      ifReadable(() => readJson(snapshotMetadataSchema, metadata).reason),
    ],
  }));
}

const snapshots: Source = {
  kind: "snapshot",
  opens: getSnapshot,
  named: async ({ db }, key) =>
    "ref" in key && key.ref.startsWith("SNAP-") ? readSnapshots(db, { id: key.ref }) : [],
  batch: byNumber((db, lt) => readSnapshots(db, { modelNumber: { lt } })),
};

/** The world model as it has been. */
export const HISTORY_SOURCES = [versions, snapshots];
