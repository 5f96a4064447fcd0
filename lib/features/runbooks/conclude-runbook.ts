import { shorten } from "../../engine/policy/describe-effect";
import { RUNBOOK_LIMITS } from "../../engine/runbooks/limits";
import { readProposals, type Proposal } from "../../engine/runbooks/read-proposals";
import type { Runbook } from "../../engine/runbooks/runbook";
import { RemitError } from "../../platform/errors";
import { recordEvent } from "../audit/record-event";
import { findIntent } from "../intents/intent-store";
import { CONCLUDE_RUNBOOK } from "../plans/jobs";
import { designOf, findPlan, type Plan } from "../plans/plan-store";
import { readSummaries } from "../plans/step-store";
import { commitPlan, preparePlan, type PreparedPlan } from "../plans/submit-plan";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { enqueue, handle } from "../use-case/job";
import { END_RUN } from "./end-run";
import { planOfRun } from "./plan-of-run";
import { runsOf, type Run } from "./run-log";
import { findStored } from "./runbook-store";
import { load } from "./shipped";
import { outputsOf } from "./step-outputs";

const { fixesPerRun } = RUNBOOK_LIMITS;

interface Fixes {
  plans: { prepared: PreparedPlan; parameters: Proposal["given"] }[];
  passedOver: string[];
}

/** Only a step that says so can propose a fix, so a log that another prints cannot. */
async function proposalsOf({ db }: Services, plan: Plan, { steps }: Runbook): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for (const step of await readSummaries(db, plan.id, ["done"])) {
    const allowed = steps.find(({ id }) => id === step.outline.id)?.proposes ?? [];
    for (const { text } of allowed.length > 0 ? await outputsOf(db, step) : [])
      proposals.push(...readProposals(text).filter(({ fix }) => allowed.includes(fix)));
  }
  return [...new Map(proposals.map((proposal) => [proposal.line, proposal])).values()];
}

async function prepareFixes(services: Services, plan: Plan, { hash }: Run): Promise<Fixes> {
  const stored = await findStored(services.db, plan.runbook ?? "");
  const loaded = stored && load(stored.yaml).loaded;
  if (loaded?.hash !== hash)
    return { plans: [], passedOver: ["The runbook has changed since this run, so no fix is proposed."] };
  const { runbook } = loaded;
  const proposals = await proposalsOf(services, plan, runbook);
  if (proposals.length > 0 && (await findIntent(services.db, {}, plan.intentId)).roles !== null)
    return { plans: [], passedOver: ["This intent has roles, so fixes are its architect's to propose."] };

  const fixes: Fixes = { plans: [], passedOver: [] };
  const authorship = {
    authorId: SYSTEM,
    requesterId: designOf(plan).requesterId ?? undefined,
    runbook: runbook.name,
  };
  for (const { line, fix, given } of proposals.slice(0, fixesPerRun)) {
    try {
      const definition = planOfRun(runbook, runbook.fixes[fix] as Runbook["fixes"][string], given);
      fixes.plans.push({
        prepared: await preparePlan(services, plan.intentId, definition, authorship),
        parameters: given,
      });
    } catch (error) {
      if (!(error instanceof RemitError)) throw error;
      fixes.passedOver.push(`“${shorten(line.replaceAll("\t", " "))}” became no plan. ${error.message}`);
    }
  }
  if (proposals.length > fixesPerRun)
    fixes.passedOver.push(
      `Only the first ${fixesPerRun} of ${proposals.length} fixes are proposed. Run it again for the rest.`,
    );
  return fixes;
}

/** Proposes the fixes of a sealed run, once, and ends the intent if a run opened it and nothing is left to do. */
export const concludeRunbook = handle(CONCLUDE_RUNBOOK, async (services, { planId }) => {
  const plan = await findPlan(services.db, {}, planId);
  const { intentId } = plan;
  const unreadAmong = (runs: Run[]): Run | undefined =>
    runs.find((run) => run.planId === planId && !run.reportId && !run.passedOver);
  const run = plan.status === "sealed" ? unreadAmong(await runsOf(services.db, intentId)) : undefined;
  const fixes = run && (await prepareFixes(services, plan, run));

  await services.writer.commit(async (tx) => {
    const runs = await runsOf(tx.db, intentId);
    if (run && fixes && unreadAmong(runs)) {
      const { plans, passedOver } = fixes;
      const by = { actorId: SYSTEM, intentId };
      for (const { prepared, parameters } of plans) {
        const facts = { planId: prepared.id, hash: run.hash, openedIntent: false, reportId: planId };
        recordEvent(tx, {
          type: "runbook.run",
          ...by,
          facts,
          content: { name: plan.runbook ?? "", parameters },
        });
        await commitPlan(services, tx, prepared);
      }
      recordEvent(tx, {
        type: "runbook.reported",
        ...by,
        facts: { planId, fixes: plans.length },
        content: { passedOver },
      });
    }
    // In a commit of its own, which can read the events of this one.
    if (runs.some(({ openedIntent }) => openedIntent)) enqueue(tx, END_RUN, { intentId });
  });
});
