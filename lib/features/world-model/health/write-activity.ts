import { differenceSchema } from "../../../engine/world-model/compare";
import type { Db } from "../../../platform/database/client";
import { GOVERNING_EVENTS } from "../../audit/events/governing";
import { readJson } from "../../use-case/stored-json";
import { reportsSchema } from "../changes/change-store";
import type { MemoryHealth } from "./health-report";

export async function readWriteActivity(
  db: Db,
  since: Date,
  firstSeq: number,
): Promise<Pick<MemoryHealth, "writeActivity" | "evidenceQuality">> {
  const changes = await db.worldModelChange.findMany({
    where: { createdAt: { gte: since } },
    omit: { draft: true, request: true },
  });
  const refusals = await db.event.findMany({
    where: { type: "world_model.change_refused", seq: { gte: firstSeq } },
    select: { payload: true },
  });
  const codes = refusals.map(
    ({ payload }) => readJson(GOVERNING_EVENTS["world_model.change_refused"].shape.facts, payload).code,
  );
  const withStatus = (...statuses: string[]): typeof changes =>
    changes.filter(({ status }) => statuses.includes(status));
  const applied = withStatus("applied");
  const differences = applied.map(({ difference }) => readJson(differenceSchema, difference));
  const distinct = (names: string[]): string[] => [...new Set(names)];
  const unapproved = applied.filter(({ approvalId }) => approvalId === null).length;
  const requests = changes.length + codes.length;
  const lackedEvidence = codes.filter((code) => code === "insufficient_evidence").length;
  const items = changes.flatMap(({ reports }) => readJson(reportsSchema, reports).evidence.items);
  return {
    writeActivity: {
      requests,
      approved: applied.length - unapproved,
      unapproved,
      rejected: withStatus("rejected").length,
      refused: distinct(codes).map((code) => ({ code, count: codes.filter((each) => each === code).length })),
      pending: withStatus("pending").length,
      lapsed: withStatus("expired", "withdrawn", "stale").length,
      added: distinct(differences.flatMap(({ added }) => added)),
      modified: distinct(differences.flatMap(({ modified }) => modified)),
      deprecated: distinct(differences.flatMap(({ deprecated }) => deprecated)),
      removed: distinct(differences.flatMap(({ deleted }) => deleted)),
    },
    evidenceQuality: {
      requests,
      withEvidence: requests - lackedEvidence,
      types: distinct(items.flatMap(({ accepted, type }) => (accepted ? type : []))),
      rejected: lackedEvidence,
    },
  };
}
