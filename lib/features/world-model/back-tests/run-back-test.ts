import type { BackTestRow } from "../../../platform/database/client";
import { RemitError } from "../../../platform/errors";
import { recordEvent } from "../../audit/record-event";
import type { Services } from "../../services";
import { enqueue, handle } from "../../use-case/job";
import { RUN_BACK_TEST } from "../jobs";
import { daysBefore, GOVERNANCE_LIMITS } from "../limits";
import { findPeriod, Interrupted, pastVerdicts } from "../past-verdicts";
import type { BackTestPage, Divergence } from "../worker/replay-tasks";
import { replayer } from "../worker/threads";
import { SHIFTS, UNFINISHED, type BackTestReport, type Shift } from "./back-test-store";

const PROGRESS_MS = 500;

function shiftOf({ before, after }: Divergence): Shift {
  if (after === "ask") return before === "deny" ? "eased" : "newly_held";
  return after === "allow" ? "newly_allowed" : "newly_denied";
}

function addPage(report: BackTestReport, size: number, page: BackTestPage): void {
  report.replayed += size - page.unreadable;
  report.unreadable += page.unreadable;
  report.withoutContent += page.withoutContent;
  for (const divergence of page.divergences) {
    const [shift, { rule }] = [shiftOf(divergence), divergence];
    if (++report.counts[shift] <= GOVERNANCE_LIMITS.backTestListed)
      report.differences.push({ shift, ...divergence });
    const tally = report.byRule.find((each) => each.rule === rule && each.shift === shift);
    if (tally) tally.count++;
    else report.byRule.push({ rule, shift, count: 1 });
  }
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
  const period = await findPeriod(services.db, daysBefore(test.createdAt, test.days));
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
      placedBy[version] = row ? await replayer.environmentsOf(row.yaml).catch(() => "") : "";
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
  const counts = { newly_allowed: 0, eased: 0, newly_denied: 0, newly_held: 0 };
  const report: BackTestReport = {
    replayed: 0,
    counts,
    byRule: [],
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
  const order = (a: { shift: Shift }, b: { shift: Shift }): number =>
    SHIFTS.indexOf(a.shift) - SHIFTS.indexOf(b.shift);
  report.differences.sort(order);
  report.byRule.sort((a, b) => order(a, b) || b.count - a.count);

  await writer.commit(async (tx) => {
    const { replayed, failure } = report;
    const state = failure ? "failed" : "finished";
    const progress = failure ? {} : { done: replayed, total: replayed };
    const data = { state, ...progress, draft: null, report: JSON.stringify(report), finishedAt: tx.now };
    if ((await tx.db.backTest.updateMany({ where, data })).count === 0 || failure) return;
    const changed = SHIFTS.reduce((sum, shift) => sum + counts[shift], 0);
    recordEvent(tx, {
      type: "world_model.back_tested",
      actorId: test.requesterId,
      facts: {
        backTestId: id,
        baseVersion: base.version,
        draftHash: test.draftHash,
        replayed,
        changed,
        newlyAllowed: counts.newly_allowed,
      },
    });
  });
});
