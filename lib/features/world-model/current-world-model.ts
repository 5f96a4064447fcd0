import { LRUCache } from "lru-cache";
import { compileCondition } from "../../engine/world-model/conditions/condition";
import type { WorldModelDocument } from "../../engine/world-model/document";
import { compileWorldModel, parseWorldModel, type WorldModel } from "../../engine/world-model/world-model";
import type { Db, WorldModelRow } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import type { Services } from "../services";

const SLICE_MS = 2;

const byText = new LRUCache<string, WorldModel>({ max: 3, memoMethod: (yaml) => parseWorldModel(yaml) });

/** Compiles a model that is about to come into force in slices, so that no decision waits for all of it. */
export async function compileAhead(yaml: string, document: WorldModelDocument): Promise<void> {
  const pace = pacer(SLICE_MS);
  for (const { enforce } of document.invariants) {
    if (enforce) compileCondition(enforce.when);
    await pace();
  }
  byText.set(yaml, compileWorldModel(document));
}

export const compiledModelOf = (yaml: string): WorldModel => byText.memo(yaml);

export async function worldModelNumbered(services: Services, db: Db, number: number): Promise<WorldModel> {
  const { worldModels } = services;
  let model = worldModels.get(number);
  if (!model) {
    model = compiledModelOf((await db.worldModel.findUniqueOrThrow({ where: { number } })).yaml);
    for (const known of worldModels.keys()) if (known < number) worldModels.delete(known);
    worldModels.set(number, model);
  }
  return model;
}

export async function currentNumber(db: Db): Promise<number> {
  return (await db.worldModel.findFirstOrThrow({ orderBy: { number: "desc" }, select: { number: true } }))
    .number;
}

/** Inside a commit, pass `tx.db`. */
export async function currentWorldModel(services: Services, db: Db): Promise<WorldModel> {
  return worldModelNumbered(services, db, await currentNumber(db));
}

/** Without a query, so it may lag one decision behind. It is for settings, never for a verdict. */
export async function latestKnownWorldModel(services: Services): Promise<WorldModel> {
  const { worldModels, db } = services;
  return worldModels.get(Math.max(...worldModels.keys())) ?? currentWorldModel(services, db);
}

export function currentVersion(db: Db): Promise<WorldModelRow> {
  return db.worldModel.findFirstOrThrow({ orderBy: { number: "desc" } });
}

/** By its version, or by a snapshot's id. */
export async function findVersion(db: Db, name: string): Promise<WorldModelRow> {
  const snapshot =
    /^SNAP-/i.test(name) && (await db.snapshot.findUnique({ where: { id: name.toUpperCase() } }));
  if (snapshot === null) throw notFound("snapshot");
  const row = await db.worldModel.findUnique({
    where: snapshot ? { number: snapshot.modelNumber } : { version: name },
  });
  if (!row) throw notFound("version of the world model");
  return row;
}

/** Returns a way to get the version of each of these numbers. */
export async function lookUpVersions(
  db: Db,
  numbers: readonly (number | null)[],
): Promise<(number: number) => string> {
  const rows = await db.worldModel.findMany({
    where: { number: { in: [...new Set(numbers.flatMap((number) => number ?? []))] } },
    select: { number: true, version: true },
  });
  return (number) => rows.find((row) => row.number === number)?.version ?? "";
}
