import type { LoadedRunbook } from "../../engine/runbooks/load-runbook";
import { describeErrors } from "../../engine/world-model/problem";
import type { Db } from "../../platform/database/client";
import { notFound, RemitError } from "../../platform/errors";
import { load, shippedTexts } from "./shipped";

export interface StoredRunbook {
  name: string;
  yaml: string;
  /** These two are absent from one that Remit ships. */
  authorId?: string;
  updatedAt?: Date;
}

/** An admin's own comes first, so that a later Remit which ships the same name replaces nothing. */
export async function findStored(db: Db, name: string): Promise<StoredRunbook | undefined> {
  const yaml = shippedTexts().get(name);
  return (
    (await db.runbook.findUnique({ where: { name } })) ?? (yaml === undefined ? undefined : { name, yaml })
  );
}

/** By name. */
export async function listStored(db: Db): Promise<StoredRunbook[]> {
  const all = [
    ...[...shippedTexts()].map(([name, yaml]) => ({ name, yaml })),
    ...(await db.runbook.findMany()),
  ];
  return [...new Map(all.map((each) => [each.name, each])).values()].sort((a, b) =>
    a.name < b.name ? -1 : 1,
  );
}

export async function findRunnable(db: Db, name: string): Promise<LoadedRunbook> {
  const stored = await findStored(db, name);
  if (!stored) throw notFound("runbook");
  const { loaded, problems } = load(stored.yaml);
  if (!loaded)
    throw new RemitError("wrong_state", `This runbook is no longer valid. ${describeErrors(problems)}`);
  return loaded;
}
