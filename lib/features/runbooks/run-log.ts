// What there is to know of a run, beyond its plan, is in the log.
import type { z } from "zod";
import type { Db } from "../../platform/database/client";
import { RUNBOOK_EVENTS } from "../audit/events/runbooks";
import { readJson } from "../use-case/stored-json";

const { "runbook.run": RUN, "runbook.reported": REPORTED } = RUNBOOK_EVENTS;

export type Run = z.infer<typeof RUN.shape.facts> & {
  parameters: Record<string, string>;
  /** Present once its output has been read for fixes. */
  passedOver: string[] | undefined;
};

/** Oldest first. */
export async function runsOf(db: Db, intentId: string): Promise<Run[]> {
  const events = await db.event.findMany({
    where: { intentId, type: { in: ["runbook.run", "runbook.reported"] } },
    orderBy: { seq: "asc" },
  });
  const runs = new Map<string, Run>();
  for (const { type, payload, content } of events) {
    if (type === "runbook.run") {
      const facts = readJson(RUN.shape.facts, payload);
      const parameters = content === null ? {} : readJson(RUN.shape.content, content).parameters;
      runs.set(facts.planId, { ...facts, parameters, passedOver: undefined });
    } else {
      const run = runs.get(readJson(REPORTED.shape.facts, payload).planId);
      if (run) run.passedOver = content === null ? [] : readJson(REPORTED.shape.content, content).passedOver;
    }
  }
  return [...runs.values()];
}
