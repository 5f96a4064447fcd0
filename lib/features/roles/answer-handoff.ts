import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import type { Power } from "../../engine/plans/roles";
import { identifierSchema, requiredText } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import { findSite, type Site } from "../decisions/site";
import { assertPerformable } from "../execution/operation";
import { EXPIRE_HANDOFF } from "../plans/jobs";
import { addFindings, findPlan } from "../plans/plan-store";
import { definitionOf, findStep, resealStep } from "../plans/step-store";
import { commitPlan, preparePlan } from "../plans/submit-plan";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { handle } from "../use-case/job";
import { parseInput } from "../use-case/parse-input";
import { command, type Call } from "../use-case/use-case";
import { ANSWERS } from "./answers";
import {
  closeHandoff,
  findHandoff,
  ROLE_FOR,
  type Handoff,
  type HandoffKind,
  type HandoffOutcome,
} from "./handoff-store";
import { handoffViewSchema, viewHandoff, type HandoffView } from "./read-handoffs";
import { refusalError, usePower, type Refusal } from "./use-power";

const POWER_FOR: Record<HandoffKind, Power> = {
  design: "propose",
  review: "approve_design",
  release: "release",
  implement: "apply",
  verify: "certify",
};

export type Provenance = Pick<HandoffOutcome, "servedBy" | "fallbacks">;

interface Answer {
  handoff: Handoff;
  site: Site;
  agentId: string;
  outcome: HandoffOutcome;
  /** Puts what the answer holds on record. */
  store: (tx: Transaction) => Promise<unknown>;
}

/** Throws `invalid_input`, naming the field or the step, for an answer that will not do. */
async function prepareAnswer(
  services: Services,
  handoff: Handoff,
  agentId: string,
  given: unknown,
): Promise<Answer> {
  const { kind, intentId, planId, position } = handoff;
  const base = { handoff, agentId, site: await findSite(services, {}, intentId) };
  if (kind === "design") {
    const { plan, summary } = parseInput(ANSWERS.design, given);
    const prepared = await preparePlan(services, intentId, plan, { authorId: agentId });
    return { ...base, outcome: { summary }, store: (tx) => commitPlan(services, tx, prepared) };
  }
  if (kind === "implement") {
    const { actions, summary } = parseInput(ANSWERS.implement, given);
    for (const action of actions) {
      assertPerformable(action);
      if (action.type === "api_call" && action.compensate) assertPerformable(action.compensate);
    }
    async function store(tx: Transaction): Promise<void> {
      const step = await findStep(tx.db, { planId, position: position ?? 0 });
      await resealStep(services, tx, step, { ...definitionOf(services, step), actions });
    }
    return { ...base, outcome: { summary }, store };
  }
  const { passed, findings, summary } = parseInput(ANSWERS[kind], given);
  const by = { actorId: agentId, role: ROLE_FOR[kind] };
  return {
    ...base,
    outcome: { passed, summary },
    store: async (tx) => addFindings(tx, await findPlan(tx.db, {}, planId), by, findings),
  };
}

async function assertOpenFor(tx: Transaction, id: string, agentId: string): Promise<void> {
  const handoff = await findHandoff(tx.db, {}, id);
  if (handoff.agentId !== agentId)
    throw new RemitError("forbidden", `This handoff is for the ${ROLE_FOR[handoff.kind]}.`);
  if (handoff.state !== "open" || handoff.expiresAt <= tx.now) {
    const fate =
      handoff.state === "open" || handoff.state === "unanswered" ? "has expired" : `was ${handoff.state}`;
    throw new RemitError("wrong_state", `This handoff ${fate}, so it takes no answer.`);
  }
}

async function commitAnswer(
  services: Services,
  tx: Transaction,
  answer: Answer,
): Promise<Refusal | undefined> {
  const { handoff, site, agentId, outcome, store } = answer;
  const refusal = await usePower(services, tx, site, { agentId, power: POWER_FOR[handoff.kind] });
  if (refusal) return refusal;
  await assertOpenFor(tx, handoff.id, agentId);
  await closeHandoff(tx, handoff, { ...outcome, state: "answered", actorId: agentId });
  await store(tx);
  return undefined;
}

/** For an answer that Remit has fetched from the agent's endpoint. It throws what the agent's own call would be told. */
export async function recordAnswer(
  services: Services,
  handoff: Handoff,
  given: unknown,
  provenance: Provenance,
): Promise<void> {
  const answer = await prepareAnswer(services, handoff, handoff.agentId, given);
  Object.assign(answer.outcome, provenance);
  const refusal = await services.writer.commit((tx) => commitAnswer(services, tx, answer));
  if (refusal) throw refusalError(refusal);
}

async function respond(
  call: Call<unknown>,
  receipt: { id: string; refusal?: Refusal | undefined },
): Promise<HandoffView> {
  if (receipt.refusal) throw refusalError(receipt.refusal);
  const view = await viewHandoff(call, receipt.id);
  // A repeated request is told only the id, so this is how its refusal shows.
  if (view.state === "open")
    throw new RemitError("wrong_state", "This answer was refused when it was first sent.");
  return view;
}

export const answerHandoff = command({
  permission: "plan:take-part",
  /** The other members depend on its kind. */
  input: z.looseObject({ id: identifierSchema }),
  output: handoffViewSchema,
  prepare: async ({ services, actor, agents, input }) =>
    prepareAnswer(services, await findHandoff(services.db, agents, input.id), actor.id, input),
  commit: async ({ services, tx, prepared }) => ({
    id: prepared.handoff.id,
    refusal: await commitAnswer(services, tx, prepared),
  }),
  respond,
});

/** An engineer's step then fails and is undone. Any other handoff holds its plan for a person. */
export const declineHandoff = command({
  permission: "plan:take-part",
  input: z.object({ id: identifierSchema, reason: requiredText(LIMITS.reasonChars).trim() }),
  output: handoffViewSchema,
  async commit({ tx, actor, agents, input }) {
    const handoff = await findHandoff(tx.db, agents, input.id);
    await assertOpenFor(tx, handoff.id, actor.id);
    await closeHandoff(tx, handoff, { state: "declined", actorId: actor.id, summary: input.reason });
    return { id: handoff.id };
  },
  respond,
});

export const expireHandoff = handle(EXPIRE_HANDOFF, async (services, { handoffId }) => {
  const handoff = await findHandoff(services.db, {}, handoffId);
  if (handoff.state !== "open") return;
  const closing = { state: "unanswered", actorId: SYSTEM, summary: "Its time ran out." } as const;
  await services.writer.commit((tx) => closeHandoff(tx, handoff, closing));
});
