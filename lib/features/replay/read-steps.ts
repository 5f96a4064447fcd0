import type { Db } from "../../platform/database/client";
import { toEventViews, type EventView } from "../audit/event-view";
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

/** The steps of these entries, with the log's content as it is stored now. */
export async function readSteps(db: Db, outline: Outline, entries: readonly Entry[]): Promise<Step[]> {
  const seqs = entries.flatMap((entry) => (entry.kind === "span" ? [] : entry.seqs));
  const views =
    seqs.length > 0 ? await toEventViews(db, await db.event.findMany({ where: { seq: { in: seqs } } })) : [];
  const bySeq = new Map(views.map((view) => [view.seq, view]));
  const stretches = await timeModelCalls(db, views);
  return entries.flatMap((entry): Step[] => {
    if (entry.kind === "span") return [toSpanStep(entry, outline)];
    const steps = toSteps(
      entry.seqs.flatMap((seq) => bySeq.get(seq) ?? []),
      entry.time,
    );
    const stretch = stretches.get(entry.seq);
    if (stretch) steps[0]?.stretches.push(stretch);
    return steps;
  });
}
