import { z } from "zod";
import { identifierSchema } from "../../../engine/text";
import { modelTextSchema } from "../../../engine/world-model/changes/request";
import { cleanText } from "../../../engine/world-model/yaml/parse-yaml";
import { notFound } from "../../../platform/errors";
import { readJson } from "../../use-case/stored-json";
import { authorize, command, query, type Call } from "../../use-case/use-case";
import { currentNumber, currentWorldModel, lookUpVersions } from "../current-world-model";
import { GOVERNANCE_LIMITS } from "../limits";
import { inspector } from "../worker/threads";
import {
  backTestReportSchema,
  backTestStateSchema,
  divergenceSchema,
  queueBackTest,
  UNFINISHED,
} from "./back-test-store";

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
  /** The counts are of all agents. The list holds only those that the caller may see. */
  report: backTestReportSchema
    .extend({ differences: z.array(divergenceSchema.extend({ agentName: z.string() })) })
    .optional(),
});
export type BackTestView = z.infer<typeof backTestViewSchema>;

async function viewBackTest(
  { services: { db }, actor }: Call<unknown>,
  { id }: { id: string },
): Promise<BackTestView> {
  const row = await db.backTest.findUnique({ where: { id }, omit: { draft: true } });
  if (!row) throw notFound("back-test");
  const report = row.report === null ? undefined : readJson(backTestReportSchema, row.report);
  const agents = await db.agent.findMany({
    where: authorize(actor, "intent:read"),
    select: { id: true, name: true },
  });
  const names = new Map(agents.map((agent) => [agent.id, agent.name]));
  const differences = (report?.differences ?? []).flatMap((difference) => {
    const agentName = names.get(difference.agentId);
    return agentName === undefined ? [] : { ...difference, agentName };
  });
  return {
    id,
    state: backTestStateSchema.parse(row.state),
    baseVersion: (await lookUpVersions(db, [row.baseNumber]))(row.baseNumber),
    days: row.days,
    done: row.done,
    total: row.total,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString(),
    report: report && { ...report, differences },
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
