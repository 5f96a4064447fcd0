import { parseWorldModel, type WorldModel } from "../../engine/world-model/world-model";
import type { Db } from "../../platform/database/client";
import type { Services } from "../services";

export async function worldModelNumbered(services: Services, db: Db, number: number): Promise<WorldModel> {
  let model = services.worldModels.get(number);
  if (!model) {
    model = parseWorldModel((await db.worldModel.findUniqueOrThrow({ where: { number } })).yaml);
    services.worldModels.set(number, model);
  }
  return model;
}

/** Inside a commit, pass `tx.db`. */
export async function currentWorldModel(services: Services, db: Db): Promise<WorldModel> {
  const { number } = await db.worldModel.findFirstOrThrow({
    orderBy: { number: "desc" },
    select: { number: true },
  });
  return worldModelNumbered(services, db, number);
}

/** Without a query, so it may lag one decision behind. It is for settings, never for a verdict. */
export async function latestKnownWorldModel(services: Services): Promise<WorldModel> {
  const { worldModels, db } = services;
  return worldModels.get(Math.max(...worldModels.keys())) ?? currentWorldModel(services, db);
}
