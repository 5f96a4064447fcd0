import { z } from "zod";
import { constraintId, mergeConstraints } from "../../engine/capture/constraints";
import { DAY_MS } from "../../engine/days";
import {
  ATTEMPT_LIMITS,
  badEndingOf,
  constraintsAfter,
  describeSetbacks,
  type Setback,
} from "../../engine/intent/attempts";
import { constraintSchema, type Constraint } from "../../engine/intent/constraint";
import type { WorldModel } from "../../engine/world-model/world-model";
import type { Db } from "../../platform/database/client";
import { redactText } from "../../platform/redaction/redact";
import { changesOf } from "../checkpoints/stored-checkpoint";
import type { Services } from "../services";
import { ifReadable, readJson } from "../use-case/stored-json";
import { currentWorldModel } from "../world-model/current-world-model";
import { asksTheSameAs, otherAttempts, type Attempt } from "./other-attempts";
import { WITHOUT_PROMPT } from "./what-of";

interface Setting {
  db: Db;
  now: Date;
  worldModel: WorldModel;
}

const changedSchema = z.object({ actionId: z.string() });
const liftedSchema = z.object({ constraints: z.array(constraintSchema) });

/** A violation that a person reported has only their words, and so gives no path. */
async function findBreached(db: Db, intentId: string): Promise<Pick<Setback, "breached"> & { seq: number }> {
  const events = await db.event.findMany({
    where: { intentId, type: "action.changed", payload: { contains: '"breaches"' } },
    select: { seq: true, payload: true },
  });
  const checkpoints = await db.checkpoint.findMany({
    where: { actionId: { in: events.map(({ payload }) => readJson(changedSchema, payload).actionId) } },
    orderBy: { actionId: "asc" },
    select: { changes: true },
  });
  const changes = checkpoints
    .flatMap((checkpoint) => changesOf(checkpoint)?.paths ?? [])
    .filter(({ breach, path }) => breach !== undefined && redactText(path) === path);
  const pathsOf = (deleted: boolean): string[] => [
    ...new Set(changes.flatMap(({ path, after }) => ((after === null) === deleted ? path : []))),
  ];
  return {
    breached: { write: pathsOf(false), delete: pathsOf(true) },
    seq: Math.max(0, ...events.map(({ seq }) => Number(seq))),
  };
}

const countsSince = ({ now, worldModel }: Setting): Date =>
  new Date(now.getTime() - worldModel.policies.risk.violation_days * DAY_MS);

/** What violated attempts at the same request leave to this one. What a person has lifted since stays lifted. */
export async function carriedConstraints(setting: Setting, intent: Attempt): Promise<Constraint[]> {
  const { db } = setting;
  if (intent.rawInput === WITHOUT_PROMPT) return [];
  // Only violated ones are counted, so that no number of retries pushes one out of sight.
  const violated = await db.intent.findMany({
    where: { agentId: intent.agentId, status: "violated", endedAt: { gt: countsSince(setting) } },
    orderBy: { id: "desc" },
    take: ATTEMPT_LIMITS.neighboursCompared,
    select: { id: true, ref: true, realWorkspace: true, rawInput: true },
  });
  const left: { constraint: Constraint; seq: number }[] = [];
  for (const { id, ref } of violated.filter(asksTheSameAs(intent))) {
    const { breached, seq } = await findBreached(db, id);
    for (const constraint of constraintsAfter({ ref, ending: "violated", breached }))
      left.push({ constraint, seq });
  }
  if (left.length === 0) return [];

  const refs = left.map(({ constraint }) => constraint.inheritedFrom);
  const lifts = await db.event.findMany({
    where: { type: "intent.constraints_lifted", seq: { gt: Math.min(...left.map(({ seq }) => seq)) } },
    select: { seq: true, content: true },
  });
  const lifted = lifts.flatMap(({ seq, content }) =>
    (ifReadable(() => readJson(liftedSchema, content ?? ""))?.constraints ?? [])
      .filter(({ inheritedFrom }) => refs.includes(inheritedFrom))
      .map((constraint) => ({ id: constraintId(constraint), seq: Number(seq) })),
  );
  const carried = left.flatMap(({ constraint, seq }) => {
    const id = constraintId(constraint);
    return lifted.some((lift) => lift.id === id && lift.seq > seq) ? [] : constraint;
  });
  return mergeConstraints([], carried);
}

/** Newest first. Where none of the agent's latest intents ended badly, this takes one query, which reads no request. */
async function findSetbacks(
  setting: Setting,
  intent: Attempt,
): Promise<(Setback & { isOvercome: boolean })[]> {
  const { db } = setting;
  if (intent.rawInput === WITHOUT_PROMPT) return [];
  const since = countsSince(setting);
  // A draft may be older than the attempts that were made before it was submitted.
  const neighbours = await db.intent.findMany({
    where: { agentId: intent.agentId, id: { not: intent.id } },
    orderBy: { id: "desc" },
    take: ATTEMPT_LIMITS.neighboursCompared,
    select: { id: true, ref: true, status: true, endReason: true, endedAt: true },
  });
  const endingOf = (other: (typeof neighbours)[number]): Setback["ending"] | undefined =>
    other.endedAt && other.endedAt > since ? badEndingOf(other) : undefined;
  if (!neighbours.some(endingOf)) return [];

  const attemptIds = await otherAttempts(db, intent, "latest");
  const setbacks = [];
  let isOvercome = false;
  for (const attempt of neighbours.filter(({ id }) => attemptIds.includes(id))) {
    isOvercome ||= attempt.status === "completed";
    const ending = endingOf(attempt);
    if (!ending) continue;
    const { breached } =
      ending === "violated" ? await findBreached(db, attempt.id) : { breached: { write: [], delete: [] } };
    setbacks.push({ ref: attempt.ref, ending, isOvercome, breached });
  }
  return setbacks;
}

/** Tells of the attempts that ended badly since one was last completed, and of any whose constraint still binds. */
export async function briefOnAttempts(services: Services, intent: Attempt): Promise<string | undefined> {
  const { db } = services;
  const worldModel = await currentWorldModel(services, db);
  const setbacks = await findSetbacks({ db, now: services.now(), worldModel }, intent);
  const carried = intent.structured.constraints.filter(({ origin }) => origin === "violation");
  const told = setbacks.filter(
    ({ ref, isOvercome }) => !isOvercome || carried.some(({ inheritedFrom }) => inheritedFrom === ref),
  );
  return told.length > 0 ? describeSetbacks(told, carried) : undefined;
}
