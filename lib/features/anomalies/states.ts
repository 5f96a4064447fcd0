// What the detectors remember. These are stored: add optional members, and change none.
import { z } from "zod";
import { driftSchema, newDrift, reorient, storedDrift } from "../../engine/anomalies/drift";
import { refusalsSchema } from "../../engine/anomalies/misuse";
import { habitsSchema, newHabits, type Habits } from "../../engine/anomalies/patterns";
import { strikesSchema } from "../../engine/anomalies/resources";
import type { Db } from "../../platform/database/client";
import { WITHOUT_PROMPT } from "../intents/what-of";
import { readJson } from "../use-case/stored-json";

export interface StateKind<State> {
  prefix: string;
  schema: z.ZodType<State>;
  fresh(db: Db, id: string): State | Promise<State>;
  stored?(state: State): object;
}

const runSchema = z.object({
  agentId: z.string(),
  agentSessionId: z.string(),
  workspace: z.string(),
  byHooks: z.boolean(),
  /** Without one, as under the firewall alone, there is nothing to drift from. */
  hasRequest: z.boolean(),
  drift: driftSchema,
  /** Each verdict's `seq`, with the relevance in percent. */
  curve: z.array(z.tuple([z.number(), z.number()])),
  lastStep: z.string(),
});
export type Run = z.output<typeof runSchema>;

export const RUN: StateKind<Run> = {
  prefix: "run",
  schema: runSchema,
  async fresh(db, id) {
    const { rawInput, byHooks, ...place } = await db.intent.findUniqueOrThrow({
      where: { id },
      select: { agentId: true, agentSessionId: true, workspace: true, byHooks: true, rawInput: true },
    });
    const drift = newDrift();
    reorient(drift, rawInput);
    return {
      byHooks: byHooks === true,
      hasRequest: rawInput !== WITHOUT_PROMPT,
      drift,
      curve: [],
      lastStep: "start",
      ...place,
    };
  },
  stored: (run) => ({ ...run, drift: storedDrift(run.drift) }),
};

const sessionSchema = z.object({
  refusals: refusalsSchema,
  strikes: strikesSchema,
  /** Since its error rate was last taken. */
  results: z.number(),
  failures: z.number(),
  /** The most input that a request to a model has had. */
  longestInput: z.number().optional(),
  /** The topics whose level a person has accepted. They are only recorded from then on. */
  accepted: z.array(z.string()),
});
export type Session = z.output<typeof sessionSchema>;

export const SESSION: StateKind<Session> = {
  prefix: "session",
  schema: sessionSchema,
  fresh: () => ({ refusals: [], strikes: [], results: 0, failures: 0, accepted: [] }),
};

export const HABITS: StateKind<Habits> = { prefix: "habits", schema: habitsSchema, fresh: newHabits };

/** The first start reads nothing from before it, so that an upgrade halts nobody for the past. */
export const CURSOR: StateKind<{ seq: number }> = {
  prefix: "cursor",
  schema: z.object({ seq: z.number() }),
  fresh: async (db) => ({ seq: Number((await db.chainHead.findFirst())?.seq ?? 0) }),
};

export const keyOf = ({ prefix }: { prefix: string }, id: string): string => `${prefix} ${id}`;

export async function readState<State>(
  db: Db,
  kind: StateKind<State>,
  id: string,
): Promise<State | undefined> {
  const row = await db.detectorState.findUnique({ where: { key: keyOf(kind, id) } });
  return row ? readJson(kind.schema, row.state) : undefined;
}
