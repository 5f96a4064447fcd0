import { DEFAULT_WORLD_MODEL_YAML } from "../../engine/world-model/default-world-model";
import { sha256 } from "../../platform/hashing";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { compiledModelOf } from "./current-world-model";

/** Puts a new version in force from the next decision on. */
export async function publishWorldModel(
  tx: Transaction,
  yaml: string,
  actorId: string,
  changeId?: string,
): Promise<void> {
  const { version } = compiledModelOf(yaml);
  const number = (await tx.db.worldModel.count()) + 1;
  await tx.db.worldModel.createMany({ data: { number, version, yaml, createdAt: tx.now } });
  const facts = { version, yamlHash: sha256(yaml), changeId };
  recordEvent(tx, { type: "world_model.published", actorId, facts });
}

export async function ensureWorldModel(services: Services): Promise<void> {
  await services.writer.commit(async (tx) => {
    if ((await tx.db.worldModel.count()) === 0) await publishWorldModel(tx, DEFAULT_WORLD_MODEL_YAML, SYSTEM);
  });
}
