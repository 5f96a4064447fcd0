import { z } from "zod";
import type { Transaction } from "../../../platform/writer/transaction";
import type { Services } from "../../services";
import { enqueue, type JobKind } from "../../use-case/job";

export const MIRROR_VERSIONS: JobKind<object> = { name: "mirror-versions", payload: z.object({}), atOnce: 1 };

/** One job catches up with every version, so it takes the place of any that still waits for a retry. */
export async function queueMirror({ modelSync }: Services, tx: Transaction): Promise<void> {
  if (!modelSync.mirror) return;
  await tx.db.job.deleteMany({ where: { kind: MIRROR_VERSIONS.name } });
  enqueue(tx, MIRROR_VERSIONS, {});
}
