import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { identifierSchema } from "../../engine/text";
import type { ActionRow, Db } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { findSharedIntent, sharedWith } from "../intents/intent-store";
import { longPoll } from "../use-case/long-poll";
import { bySeq, limitSchema, pageOf, seqSchema, toPage } from "../use-case/paging";
import { readJson } from "../use-case/stored-json";
import { query, type AgentScope, type Call } from "../use-case/use-case";
import { unsealOutput } from "./sealed-action";
import {
  actionStateSchema,
  readVerdictEvents,
  toVerdict,
  verdictSchema,
  type ActionState,
  type Verdict,
} from "./verdict";

export async function findAction(db: Db, scope: AgentScope, id: string): Promise<ActionRow> {
  const action = await db.action.findFirst({ where: { id, intent: sharedWith(scope) } });
  if (!action) throw notFound("action");
  return action;
}

/** Outputs can be large, so a list leaves them out. */
export async function toVerdicts(db: Db, actions: ActionRow[]): Promise<Verdict[]> {
  const eventOf = await readVerdictEvents(db, actions);
  return actions.map((action) => {
    const event = eventOf(action);
    return {
      ...toVerdict(action.intentId, actionStateSchema.parse(action.state), event),
      action: event.content.action,
      result:
        action.resultOk === null
          ? undefined
          : { ok: action.resultOk, exitCode: action.exitCode ?? undefined },
    };
  });
}

/** Only the agent itself is given an output with its secrets. */
export async function viewAction({ services, actor }: Call<unknown>, action: ActionRow): Promise<Verdict> {
  const [verdict] = (await toVerdicts(services.db, [action])) as [Verdict];
  const kept =
    verdict.result && (await services.db.actionOutput.findUnique({ where: { actionId: action.id } }));
  if (!verdict.result || !kept) return verdict;
  const output =
    kept.sealed && actor.role === "agent"
      ? { output: unsealOutput(services, action.id, kept.sealed) }
      : { output: kept.text, redacted: kept.redacted || undefined };
  return { ...verdict, result: { ...verdict.result, ...output } };
}

/** The verdict once the action has left the given states, or as it stands when the time is up. */
export async function awaitVerdict(
  call: Call<unknown>,
  actionId: string,
  wait: { seconds: number; whileIn: ActionState[] },
): Promise<Verdict> {
  const look = (): Promise<ActionRow> => findAction(call.services.db, call.agents, actionId);
  const action = await longPoll(call, {
    intentId: (await look()).intentId,
    seconds: wait.seconds,
    matters: ({ facts }) => "actionId" in facts && facts.actionId === actionId,
    look,
    isSettled: ({ state }) => !wait.whileIn.some((unsettled) => unsettled === state),
  });
  return viewAction(call, action);
}

/** With `wait`, answers once a held action is decided and, if the server performs it, has its result. */
export const getAction = query({
  permission: "intent:read",
  input: z.object({
    id: identifierSchema,
    wait: z.coerce.number().min(0).max(LIMITS.waitSeconds).default(0),
  }),
  output: verdictSchema,
  read: (call) =>
    awaitVerdict(call, call.input.id, { seconds: call.input.wait, whileIn: ["held", "queued", "started"] }),
});

const proposalSchema = z.object({ actionId: z.string() });

export const listActions = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema, limit: limitSchema, cursor: seqSchema.optional() }),
  output: pageOf(verdictSchema),
  async read({ services: { db }, agents, input }) {
    const intent = await findSharedIntent(db, agents, input.id);
    const proposals = await db.event.findMany({
      // Asked for an equal type, SQLite would search every intent's decisions by that index instead.
      where: { intentId: intent.id, type: { startsWith: "action.decided" }, seq: { lt: input.cursor } },
      orderBy: { seq: "desc" },
      take: input.limit + 1,
      select: { seq: true, payload: true },
    });
    return toPage(proposals, input.limit, bySeq, async (shown) => {
      const ids = shown.map(({ payload }) => readJson(proposalSchema, payload).actionId);
      return toVerdicts(
        db,
        await db.action.findMany({ where: { id: { in: ids } }, orderBy: { id: "desc" } }),
      );
    });
  },
});
