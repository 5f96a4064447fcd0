import type { Db } from "../../platform/database/client";
import { toEventViews, type EventView } from "../audit/event-view";
import { SUMMARY_ONLY, toStep } from "../plans/step-store";
import type { Entry, Outline, SpanEntry } from "./outline";
import { toSteps, type SpanStep, type Step, type Stretch } from "./steps";

function toSpanStep({ key, time, placed }: SpanEntry, { countedAt }: Outline): SpanStep {
  const { node, parent, depth, orphan, encloses } = placed;
  const { name, role, failed, claimed, usage, usd, start, end } = node;
  return {
    kind: "span",
    key,
    time,
    stretches:
      end > start ? [{ kind: encloses ? "enclosing" : "running", from: time, to: time + end - start }] : [],
    name,
    role,
    failed,
    claimed,
    usage,
    usd,
    depth,
    parent: parent && { key: parent.node.key, name: parent.node.name },
    orphan,
    countedAt: countedAt.get(node),
  };
}

/** By `seq`. The log has only the end of a model call, and the gateway's own record has its start. */
async function timeModelCalls(db: Db, views: EventView[]): Promise<Map<number, Stretch>> {
  const calls = views.filter(({ type, readable }) => readable && type === "model.called");
  if (calls.length === 0) return new Map();
  const seqs = new Map(calls.map(({ facts, seq }) => [String(facts.requestId), seq]));
  const rows = await db.modelRequest.findMany({
    where: { id: { in: [...seqs.keys()] }, durationMs: { not: null } },
    select: { id: true, startedAt: true, durationMs: true },
  });
  return new Map(
    rows.map(({ id, startedAt, durationMs }) => {
      const from = Number(startedAt);
      return [seqs.get(id) ?? 0, { kind: "running", from, to: from + (durationMs ?? 0) }];
    }),
  );
}

/** The log knows a plan's step by its position. */
async function namePlanSteps(db: Db, steps: readonly Step[]): Promise<void> {
  const tied = steps.flatMap((step) =>
    step.kind === "action" && step.verdict.facts.step ? { step, ...step.verdict.facts.step } : [],
  );
  if (tied.length === 0) return;
  const rows = await db.planStep.findMany({
    where: {
      planId: { in: [...new Set(tied.map(({ planId }) => planId))] },
      position: { in: [...new Set(tied.map(({ position }) => position))] },
    },
    omit: SUMMARY_ONLY,
  });
  const ids = new Map(rows.map((row) => [`${row.planId} ${row.position}`, toStep(row).outline.id]));
  for (const { step, planId, position } of tied) step.planStepId = ids.get(`${planId} ${position}`);
}

/** The steps of these entries, with the log's content as it is stored now. */
export async function readSteps(db: Db, outline: Outline, entries: readonly Entry[]): Promise<Step[]> {
  const seqs = entries.flatMap((entry) => (entry.kind === "span" ? [] : entry.seqs));
  const views =
    seqs.length > 0 ? await toEventViews(db, await db.event.findMany({ where: { seq: { in: seqs } } })) : [];
  const bySeq = new Map(views.map((view) => [view.seq, view]));
  const stretches = await timeModelCalls(db, views);
  const read = entries.flatMap((entry): Step[] => {
    if (entry.kind === "span") return [toSpanStep(entry, outline)];
    const steps = toSteps(
      entry.seqs.flatMap((seq) => bySeq.get(seq) ?? []),
      entry.time,
    );
    const stretch = stretches.get(entry.seq);
    if (stretch) steps[0]?.stretches.push(stretch);
    return steps;
  });
  await namePlanSteps(db, read);
  return read;
}
