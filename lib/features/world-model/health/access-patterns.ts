import { setImmediate as nextTurn } from "node:timers/promises";
import type { Db } from "../../../platform/database/client";
import { lookUpNames } from "../../identity/names";
import { SYSTEM } from "../../use-case/actor";
import type { MemoryHealth } from "./health-report";

/** Counting holds decisions up, so it goes by stretches of the log. */
const STRETCH = 5000;
const READS = ["action.decided", "world_model.read"];
const WRITES = ["world_model.change_proposed", "world_model.change_refused"];

export async function readAccessPatterns(
  db: Db,
  firstSeq: number,
  violations: Record<string, number>,
): Promise<MemoryHealth["accessPatterns"]> {
  const last = Number(
    (await db.event.findFirst({ orderBy: { seq: "desc" }, select: { seq: true } }))?.seq ?? 0,
  );
  const tallies = new Map(Object.keys(violations).map((id) => [id, { reads: 0, writes: 0 }]));
  for (let from = firstSeq; from <= last; from += STRETCH) {
    const groups = await db.event.groupBy({
      by: ["actorId", "type"],
      where: { type: { in: [...READS, ...WRITES] }, seq: { gte: from, lt: from + STRETCH } },
      _count: true,
    });
    for (const { actorId, type, _count: count } of groups) {
      const tally = tallies.get(actorId) ?? { reads: 0, writes: 0 };
      tally[READS.includes(type) ? "reads" : "writes"] += count;
      tallies.set(actorId, tally);
    }
    await nextTurn();
  }
  const nameOf = await lookUpNames(db, [...tallies.keys()]);
  const agents = new Set((await db.agent.findMany({ select: { id: true } })).map(({ id }) => id));
  return [...tallies]
    .map(([id, tally]) => ({
      id,
      name: nameOf(id),
      kind: id === SYSTEM ? ("system" as const) : agents.has(id) ? ("agent" as const) : ("person" as const),
      ...tally,
      violations: violations[id] ?? 0,
    }))
    .sort((a, b) => b.violations - a.violations || b.reads - a.reads);
}
