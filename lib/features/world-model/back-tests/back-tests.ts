import { z } from "zod";
import { identifierSchema } from "../../../engine/text";
import { modelTextSchema } from "../../../engine/world-model/changes/request";
import { cleanText } from "../../../engine/world-model/yaml/parse-yaml";
import { notFound } from "../../../platform/errors";
import { readJson } from "../../use-case/stored-json";
import { command, query, type Call } from "../../use-case/use-case";
import { currentNumber, currentWorldModel, lookUpVersions } from "../current-world-model";
import { GOVERNANCE_LIMITS } from "../limits";
import { visibleAgents, type VisibleAgents } from "../visible-agents";
import { inspector } from "../worker/threads";
import {
  backTestReportSchema,
  backTestStateSchema,
  byShift,
  countOf,
  divergenceSchema,
  queueBackTest,
  SHIFTS,
  shiftSchema,
  tallySchema,
  UNFINISHED,
  type BackTestReport,
  type Shift,
} from "./back-test-store";

const reportViewSchema = backTestReportSchema.omit({ tallies: true }).extend({
  /** The counts and the list are of the caller's own agents alone. */
  ownAgentsOnly: z.boolean(),
  counts: z.record(shiftSchema, z.number()),
  byRule: z.array(tallySchema),
  differences: z.array(divergenceSchema.extend({ agentName: z.string() })),
});

/** Even a count would answer any question about another agent's commands that a draft can ask. */
function viewReport(
  { tallies, ...report }: BackTestReport,
  { all, names }: VisibleAgents,
): z.infer<typeof reportViewSchema> {
  const byRule = new Map<string, z.infer<typeof tallySchema>>();
  const visible = tallies.filter(({ agentId }) => names.has(agentId));
  for (const { rule, shift, count } of visible) {
    const key = `${shift} ${rule}`;
    byRule.set(key, { rule, shift, count: count + (byRule.get(key)?.count ?? 0) });
  }
  return {
    ...report,
    ownAgentsOnly: !all,
    counts: Object.fromEntries(SHIFTS.map((shift) => [shift, countOf(visible, shift)])) as Record<
      Shift,
      number
    >,
    byRule: [...byRule.values()].sort((a, b) => byShift(a, b) || b.count - a.count),
    differences: report.differences.flatMap((difference) => {
      const agentName = names.get(difference.agentId);
      return agentName === undefined ? [] : { ...difference, agentName };
    }),
  };
}

const backTestViewSchema = z.object({
  id: z.string(),
  state: backTestStateSchema,
  baseVersion: z.string(),
  days: z.number(),
  /** Verdicts. `total` is 0 until it runs. */
  done: z.number(),
  total: z.number(),
  createdAt: z.string(),
  finishedAt: z.string().optional(),
  report: reportViewSchema.optional(),
});
export type BackTestView = z.infer<typeof backTestViewSchema>;

async function viewBackTest(call: Call<unknown>, { id }: { id: string }): Promise<BackTestView> {
  const { db } = call.services;
  const row = await db.backTest.findUnique({ where: { id }, omit: { draft: true } });
  if (!row) throw notFound("back-test");
  const report = row.report === null ? undefined : readJson(backTestReportSchema, row.report);
  return {
    id,
    state: backTestStateSchema.parse(row.state),
    baseVersion: (await lookUpVersions(db, [row.baseNumber]))(row.baseNumber),
    days: row.days,
    done: row.done,
    total: row.total,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString(),
    report: report && viewReport(report, await visibleAgents(call)),
  };
}

/** It takes the place of the caller's earlier one, unless that has ended or belongs to a change request. */
export const startBackTest = command({
  permission: "world-model:draft",
  input: z.object({
    yaml: modelTextSchema,
    days: z.int().min(1).max(GOVERNANCE_LIMITS.backTestDays).optional(),
  }),
  output: backTestViewSchema,
  prepare: ({ input }) => inspector.assertCompiles(input.yaml),
  async commit({ services, tx, actor, input }) {
    await tx.db.backTest.updateMany({
      where: { requesterId: actor.id, attached: false, state: { in: UNFINISHED } },
      data: { state: "cancelled", draft: null, finishedAt: tx.now },
    });
    const days =
      input.days ?? (await currentWorldModel(services, tx.db)).policies.memory_write.back_test_days;
    const test = {
      requesterId: actor.id,
      baseNumber: await currentNumber(tx.db),
      draft: cleanText(input.yaml),
      days,
    };
    return { id: await queueBackTest(tx, test, false) };
  },
  respond: viewBackTest,
});

export const getBackTest = query({
  permission: "world-model:read",
  input: z.object({ id: identifierSchema }),
  output: backTestViewSchema,
  read: (call) => viewBackTest(call, call.input),
});
