import { setImmediate as letOthersRun } from "node:timers/promises";
import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import type { Db, EventRow } from "../../platform/database/client";
import { recordedActionSchema, verdictEventSchema } from "../audit/event-types";
import { query } from "../use-case/use-case";

export const SHADOW_LIMITS = { shadowDays: 90, shadowFindings: 20_000, examplesPerRule: 5 } as const;

/** Events read at a time. SQLite's calls block, and decisions must not wait for a report. */
const STRETCH = 5000n;

const exampleSchema = z.object({
  message: z.string(),
  /** How often this very reason was given. The other members are of the latest time. */
  count: z.number(),
  action: recordedActionSchema,
  intentId: z.string(),
  agentName: z.string(),
  time: z.string(),
});
type Example = z.infer<typeof exampleSchema>;

const ruleSchema = z.object({
  rule: z.string(),
  wouldBe: z.enum(["ask", "deny"]),
  /** Actions. One that breaks several rules counts under each. */
  count: z.number(),
  examples: z.array(exampleSchema),
});

const reportSchema = z.object({
  from: z.string(),
  /** There were too many findings, so the report covers only the latest, from `from` on. */
  truncated: z.boolean(),
  /** Those in shadow mode now, and those with a finding in the period. */
  agents: z.array(z.object({ id: z.string(), name: z.string(), mode: z.string() })),
  /** All that these agents proposed in the period. */
  actions: z.number(),
  wouldAsk: z.number(),
  wouldDeny: z.number(),
  rules: z.array(ruleSchema),
});

class Tally {
  readonly totals = { ask: 0, deny: 0 };
  readonly agentsWithFindings = new Set<string>();
  readonly actionsByAgent = new Map<string, number>();
  private readonly rules = new Map<
    string,
    Omit<z.infer<typeof ruleSchema>, "examples"> & { examples: Map<string, Example> }
  >();

  /** Events must come newest first. */
  add({ payload, content, actorId, intentId, time }: EventRow, agentName: string): void {
    const event = verdictEventSchema.safeParse({
      facts: JSON.parse(payload) as unknown,
      content: JSON.parse(content ?? "{}") as unknown,
    }).data;
    if (!event?.facts.wouldBe || intentId === null) return;
    this.totals[event.facts.wouldBe]++;
    this.agentsWithFindings.add(actorId);
    const counted = new Set<string>();
    for (const { rule, decision, message } of event.content.reasons) {
      if (decision !== event.facts.wouldBe) continue;
      const key = `${decision} ${rule}`;
      const entry = this.rules.get(key) ?? {
        rule,
        wouldBe: decision,
        count: 0,
        examples: new Map<string, Example>(),
      };
      this.rules.set(key, entry);
      if (!counted.has(key)) entry.count++;
      counted.add(key);
      const example = entry.examples.get(message) ?? {
        message,
        count: 0,
        action: event.content.action,
        intentId,
        agentName,
        time,
      };
      entry.examples.set(message, example);
      example.count++;
    }
  }

  byRule(): z.infer<typeof ruleSchema>[] {
    const mostFirst = (one: { count: number }, other: { count: number }): number => other.count - one.count;
    return [...this.rules.values()].sort(mostFirst).map(({ examples, ...rule }) => ({
      ...rule,
      examples: [...examples.values()].sort(mostFirst).slice(0, SHADOW_LIMITS.examplesPerRule),
    }));
  }
}

/** Walks the log backwards to `from`. Gives the time that it reached instead, if it had to stop early. */
async function scan(
  db: Db,
  names: Map<string, string>,
  from: string,
  tally: Tally,
): Promise<string | undefined> {
  let last = await db.event.findFirst({ orderBy: { seq: "desc" } });
  while (last && last.time >= from) {
    if (tally.totals.ask + tally.totals.deny >= SHADOW_LIMITS.shadowFindings) return last.time;
    const where = {
      type: "action.decided",
      seq: { gt: last.seq - STRETCH, lte: last.seq },
      time: { gte: from },
    };
    for (const { actorId, _count } of await db.event.groupBy({ by: ["actorId"], where, _count: true })) {
      tally.actionsByAgent.set(actorId, (tally.actionsByAgent.get(actorId) ?? 0) + _count);
    }
    const findings = await db.event.findMany({
      where: { ...where, payload: { contains: '"wouldBe"' } },
      orderBy: { seq: "desc" },
    });
    for (const row of findings) {
      const agentName = names.get(row.actorId);
      if (agentName !== undefined) tally.add(row, agentName);
    }
    await letOthersRun();
    last = await db.event.findUnique({ where: { seq: last.seq - STRETCH } });
  }
  return undefined;
}

/** What enforcement would have held or denied, of all that agents in shadow mode were allowed. */
export const getShadowReport = query({
  permission: "intent:read",
  input: z.object({
    days: z.coerce.number().int().min(1).max(SHADOW_LIMITS.shadowDays).default(7),
    agentId: identifierSchema.optional(),
  }),
  output: reportSchema,
  async read({ services, agents: scope, input }) {
    const { db } = services;
    const from = new Date(services.now().getTime() - input.days * 86_400_000).toISOString();
    const visible = await db.agent.findMany({
      where: { id: input.agentId, AND: scope },
      select: { id: true, name: true, mode: true },
      orderBy: { name: "asc" },
    });
    const tally = new Tally();
    const reached = await scan(db, new Map(visible.map(({ id, name }) => [id, name])), from, tally);
    const agents = visible.filter(({ id, mode }) => mode === "shadow" || tally.agentsWithFindings.has(id));
    return {
      from: reached ?? from,
      truncated: reached !== undefined,
      agents,
      actions: agents.reduce((sum, { id }) => sum + (tally.actionsByAgent.get(id) ?? 0), 0),
      wouldAsk: tally.totals.ask,
      wouldDeny: tally.totals.deny,
      rules: tally.byRule(),
    };
  },
});
