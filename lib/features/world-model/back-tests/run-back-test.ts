import type { BackTestRow } from "../../../platform/database/client";
import { RemitError } from "../../../platform/errors";
import { recordEvent } from "../../audit/record-event";
import type { Services } from "../../services";
import { enqueue, handle } from "../../use-case/job";
import { RUN_BACK_TEST } from "../jobs";
import { daysBefore, GOVERNANCE_LIMITS } from "../limits";
import { findPeriod, Interrupted, pastVerdicts } from "../past-verdicts";
import type { BackTestPage } from "../worker/replay-tasks";
import { replayer } from "../worker/threads";
import { byShift, countOf, shiftOf, SHIFTS, UNFINISHED, type BackTestReport } from "./back-test-store";

const PROGRESS_MS = 500;

type Tally = BackTestReport["tallies"][number];

function addPage(report: BackTestReport, size: number, page: BackTestPage): void {
  report.replayed += size - page.unreadable;
  report.unreadable += page.unreadable;
  report.withoutContent += page.withoutContent;
  const keyOf = ({ agentId, rule, shift }: Omit<Tally, "count">): string => `${agentId} ${shift} ${rule}`;
  const tallies = new Map(report.tallies.map((tally) => [keyOf(tally), tally]));
  const counts = new Map(SHIFTS.map((shift) => [shift, countOf(report.tallies, shift)]));
  for (const divergence of page.divergences) {
    const [shift, { rule, agentId }] = [shiftOf(divergence), divergence];
    const earlier = counts.get(shift) ?? 0;
    counts.set(shift, earlier + 1);
    if (earlier < GOVERNANCE_LIMITS.backTestListed) report.differences.push({ shift, ...divergence });
    const key = keyOf({ agentId, rule, shift });
    tallies.set(key, { agentId, rule, shift, count: (tallies.get(key)?.count ?? 0) + 1 });
  }
  report.tallies = [...tallies.values()];
}

/** False once nobody wants it any more. */
function noteProgress(
  { writer }: Services,
  id: string,
  progress: { done: number; total: number },
): Promise<boolean> {
  const where = { id, state: { in: UNFINISHED } };
  return writer.commit(
    async ({ db }) =>
      (await db.backTest.updateMany({ where, data: { state: "running", ...progress } })).count > 0,
  );
}

async function replayAll(
  services: Services,
  test: BackTestRow,
  baseYaml: string,
  report: BackTestReport,
): Promise<void> {
  const since = daysBefore(test.createdAt, test.days);
  const { routing, untested } = await replayer.beyondActions(baseYaml, test.draft ?? "");
  report.untested = untested;
  for (const change of routing) {
    const where = { riskLevel: change.riskLevel, status: { not: "draft" }, createdAt: { gte: since } };
    report.requests.push({ ...change, count: await services.db.intent.count({ where }) });
  }
  const period = await findPeriod(services.db, since);
  const placedBy: Record<string, string> = {};
  let notedAt = -Infinity;
  for await (const page of pastVerdicts(services, period)) {
    if (performance.now() - notedAt > PROGRESS_MS) {
      if (!(await noteProgress(services, test.id, { done: report.replayed, total: period.verdicts }))) return;
      notedAt = performance.now();
    }
    for (const version of new Set(page.map(({ worldModelVersion }) => worldModelVersion))) {
      if (version in placedBy) continue;
      const row = await services.db.worldModel.findUnique({ where: { version } });
      placedBy[version] = row ? await replayer.effectsKeyOf(row.yaml).catch(() => "") : "";
    }
    const rows = page.map(({ past }) => past);
    addPage(report, rows.length, await replayer.backTest(rows, baseYaml, test.draft ?? "", placedBy));
  }
}

export const runBackTest = handle(RUN_BACK_TEST, async (services, { id }) => {
  const { db, writer } = services;
  const where = { id, state: { in: UNFINISHED } };
  const test = await db.backTest.findFirst({ where });
  if (!test) return;
  const base = await db.worldModel.findUniqueOrThrow({ where: { number: test.baseNumber } });
  const report: BackTestReport = {
    replayed: 0,
    tallies: [],
    requests: [],
    untested: [],
    withoutContent: 0,
    unreadable: 0,
    differences: [],
  };
  try {
    await replayAll(services, test, base.yaml, report);
  } catch (error) {
    if (error instanceof Interrupted)
      return writer.commit((tx) => Promise.resolve(enqueue(tx, RUN_BACK_TEST, { id })));
    if (!(error instanceof RemitError)) services.logger.error("A back-test failed", error);
    report.failure =
      error instanceof RemitError ? error.message : "It failed, and the server's log says why.";
  }
  report.differences.sort(byShift);

  await writer.commit(async (tx) => {
    const { replayed, failure } = report;
    const state = failure ? "failed" : "finished";
    const progress = failure ? {} : { done: replayed, total: replayed };
    const data = { state, ...progress, draft: null, report: JSON.stringify(report), finishedAt: tx.now };
    if ((await tx.db.backTest.updateMany({ where, data })).count === 0 || failure) return;
    const changed = SHIFTS.reduce((sum, shift) => sum + countOf(report.tallies, shift), 0);
    recordEvent(tx, {
      type: "world_model.back_tested",
      actorId: test.requesterId,
      facts: {
        backTestId: id,
        baseVersion: base.version,
        draftHash: test.draftHash,
        replayed,
        changed,
        newlyAllowed: countOf(report.tallies, "newly_allowed"),
      },
    });
  });
});
