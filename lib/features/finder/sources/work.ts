import { z } from "zod";
import { capitalise } from "../../../engine/capture/prose";
import { describeAction } from "../../../engine/describe-action";
import { describeDifference } from "../../../engine/world-model/describe-difference";
import type { Db, Prisma } from "../../../platform/database/client";
import { getAnomaly } from "../../anomalies/read-anomalies";
import { getApproval } from "../../approvals/read-approvals";
import { subjectSchema, type Subject } from "../../approvals/subjects";
import { bodyOf } from "../../audit/erased-content";
import { approvalStatusSchema } from "../../audit/event-types";
import { getAction, toVerdicts } from "../../decisions/read-actions";
import { getAgentSession } from "../../gateway/read-sessions";
import { lookUpNames } from "../../identity/names";
import { getIntent } from "../../intents/read-intents";
import { whatOf } from "../../intents/what-of";
import { getPlan } from "../../plans/read-plans";
import { getRun } from "../../replay/read-runs";
import { aboutSchema, tracesWithin } from "../../replay/runs";
import { getRollback } from "../../rollback/read-rollbacks";
import { agentIdsIn } from "../../use-case/indexed-lists";
import { seqSchema } from "../../use-case/paging";
import { parseInput } from "../../use-case/parse-input";
import { ifReadable, readJson, unlessUnreadable, UNREADABLE_TITLE } from "../../use-case/stored-json";
import {
  BATCH_SIZE,
  candidatesOf,
  NEWEST,
  table,
  throughIntents,
  type Candidate,
  type Look,
  type Rows,
  type Source,
} from "../source";

const NAME = { select: { name: true } } as const;
const designSchema = z.object({ title: z.string().optional() });
const decidedSchema = z.object({ actionId: z.string(), rules: z.array(z.string()) });
const askedSchema = z.object({
  action: z.object({ type: z.string(), parameters: z.record(z.string(), z.unknown()) }),
});
type Asked = z.infer<typeof askedSchema>["action"];

const sentenceOf = (action: Asked): string => capitalise(describeAction(action, (text) => text));

/** The ref and the agent of each intent. */
async function lookUpIntents(db: Db, rows: { intentId: string | null }[]): Promise<Map<string, string[]>> {
  const intents = await db.intent.findMany({
    where: { id: { in: [...new Set(rows.flatMap(({ intentId }) => intentId ?? []))] } },
    select: { id: true, ref: true, agent: NAME },
  });
  return new Map(intents.map(({ id, ref, agent }) => [id, [ref, agent.name]]));
}

const intents = table({
  kind: "intent",
  opens: getIntent,
  refs: "INT",
  async read({ db, agents }, rows) {
    const found = await db.intent.findMany({
      ...rows,
      where: { ...rows.where, agentId: await agentIdsIn(db, agents) },
      select: { id: true, ref: true, rawInput: true, structured: true, agent: NAME },
    });
    return found.map(({ id, ref, rawInput, structured, agent }) => ({
      id,
      title: whatOf(structured),
      details: [ref, agent.name],
      more: [rawInput],
    }));
  },
});

function titleOf(subject: Subject): string {
  switch (subject.kind) {
    case "intent":
      return subject.structured.what;
    case "action":
      return sentenceOf(subject.action);
    case "sandbox":
      return `Apply the changes of ${subject.command}`;
    case "plan":
      return subject.title ?? "Run a plan";
    case "agent":
      return "Change an agent's setup";
    case "rollout":
      return `Adopt ${subject.strategy.name}`;
    case "world_model":
      return subject.description ?? `A change that ${describeDifference(subject.difference)}`;
  }
}

const STANDINGS: Partial<Record<string, string>> = { pending: "waiting", rejected: "refused" };

const approvals = table({
  kind: "approval",
  opens: getApproval,
  async read({ db, agents }, rows) {
    const agentId = await agentIdsIn(db, agents);
    const found = await db.approval.findMany({
      ...rows,
      // In an agent's index the status comes before the id.
      where: { ...rows.where, agentId, status: agentId && { in: approvalStatusSchema.options } },
      select: { id: true, status: true, subject: true, agent: NAME, intent: { select: { ref: true } } },
    });
    return candidatesOf(found, ({ id, status, subject, agent, intent }) => ({
      id,
      title: titleOf(readJson(subjectSchema, subject)),
      details: [STANDINGS[status] ?? status, intent?.ref, agent?.name],
    }));
  },
});

const titleOfAction = (action: Asked | undefined): string => (action ? sentenceOf(action) : UNREADABLE_TITLE);

const actions: Source = {
  kind: "action",
  opens: getAction,
  async named({ db, agents }, key) {
    if (!("id" in key)) return [];
    const rows = await db.action.findMany({ where: { id: key.id, intent: { agent: agents } } });
    const about = await lookUpIntents(db, rows);
    const verdicts = await toVerdicts(db, rows).catch(unlessUnreadable);
    return rows.map(({ id, intentId }, at) => ({
      id,
      intentId,
      title: titleOfAction(verdicts?.[at]?.action),
      details: about.get(intentId) ?? [],
    }));
  },
  batch: throughIntents(async ({ db }, intentIds, below) => {
    const { cursor } = parseInput(z.object({ cursor: seqSchema.optional() }), { cursor: below });
    const events = await db.event.findMany({
      // Asked for an equal type, SQLite would search every intent's decisions by that index instead.
      where: { intentId: { in: intentIds }, type: { startsWith: "action.decided" }, seq: { lt: cursor } },
      orderBy: [{ intentId: "desc" }, { seq: "desc" }],
      take: BATCH_SIZE,
      select: { seq: true, type: true, intentId: true, payload: true, content: true },
    });
    const about = await lookUpIntents(db, events);
    return events.map((event) => {
      const intentId = event.intentId ?? "";
      const facts = ifReadable(() => readJson(decidedSchema, event.payload));
      return {
        id: facts?.actionId ?? "",
        intentId,
        title: titleOfAction(ifReadable(() => askedSchema.parse(bodyOf(event).content).action)),
        details: about.get(intentId) ?? [],
        more: facts?.rules ?? [],
        place: String(event.seq),
      };
    });
  }),
};

const plans = table({
  kind: "plan",
  opens: getPlan,
  async read({ db, agents }, rows) {
    const intent = { select: { ref: true, structured: true, agent: NAME } } as const;
    const found = await db.plan.findMany({
      ...rows,
      where: { ...rows.where, agentId: await agentIdsIn(db, agents) },
      select: { id: true, runbook: true, design: true, intent },
    });
    return candidatesOf(found, ({ id, runbook, design, intent: { ref, structured, agent } }) => ({
      id,
      title: readJson(designSchema, design ?? "{}").title ?? whatOf(structured),
      details: [runbook, ref, agent.name],
    }));
  },
});

/** A run that was judged is its intent, and is found as that. */
const runs = table({
  kind: "run",
  opens: getRun,
  async read({ db, agents }, rows) {
    const found = await db.trace.findMany({
      ...rows,
      where: { ...rows.where, intentId: null, ...(await tracesWithin(db, agents)) },
    });
    const nameOf = await lookUpNames(
      db,
      found.map(({ senderId }) => senderId),
    );
    return candidatesOf(found, ({ id, origin, senderId, about }) => {
      const { name, task } = readJson(aboutSchema, about);
      return { id, title: name, details: [origin, nameOf(senderId)], more: [task] };
    });
  },
});

const anomalies = table({
  kind: "anomaly",
  opens: getAnomaly,
  async read({ db, agents }, rows) {
    const found = await db.anomaly.findMany({
      ...rows,
      where: { ...rows.where, agentId: await agentIdsIn(db, agents) },
      select: { id: true, sentence: true, detector: true, agent: NAME },
    });
    return found.map(({ id, sentence, detector, agent }) => ({
      id,
      title: sentence,
      details: [detector.replaceAll("_", " "), agent.name],
    }));
  },
});

const ROLLBACK = { id: true, intentId: true, undoesId: true } as const;

async function describeRollbacks(
  db: Db,
  rows: { id: string; intentId: string; undoesId: string | null }[],
  within: Prisma.IntentWhereInput = {},
): Promise<(Candidate & { intentId: string; place: string })[]> {
  const found = await db.intent.findMany({
    where: { id: { in: rows.map(({ intentId }) => intentId) }, ...within },
    select: { id: true, ref: true, structured: true, agent: NAME },
  });
  return rows.flatMap(({ id, intentId, undoesId }) => {
    const intent = found.find((each) => each.id === intentId);
    if (!intent) return [];
    const title = whatOf(intent.structured);
    const details = [undoesId && "undoes a rollback", intent.ref, intent.agent.name];
    return { id, title, details, intentId, place: id };
  });
}

const rollbacks: Source = {
  kind: "rollback",
  opens: getRollback,
  async named({ db, agents }, key) {
    if (!("id" in key)) return [];
    return describeRollbacks(db, await db.rollback.findMany({ where: key, select: ROLLBACK }), {
      agent: agents,
    });
  },
  batch: throughIntents(async ({ db }, intentIds, below) => {
    const rows = await db.rollback.findMany({
      where: { intentId: { in: intentIds }, id: { lt: below } },
      orderBy: [{ intentId: "desc" }, { id: "desc" }],
      take: BATCH_SIZE,
      select: ROLLBACK,
    });
    return describeRollbacks(db, rows);
  }),
};

async function readSessions(
  { db, agents }: Look,
  rows: Rows,
  among: Prisma.AgentSessionWhereInput,
): Promise<Candidate[]> {
  const found = await db.agentSession.findMany({
    ...rows,
    where: { ...rows.where, ...among, agentId: await agentIdsIn(db, agents) },
    select: { id: true, name: true, agent: NAME },
  });
  return found.map(({ id, name, agent }) => ({
    id,
    title: name ?? "A session with no name",
    details: [agent.name],
  }));
}

const sessions: Source = {
  ...table({
    kind: "session",
    opens: getAgentSession,
    read: (look, rows) => readSessions(look, rows, { name: { not: null } }),
  }),
  // Most clients name a session with a UUID of their own.
  named: async (look, key) =>
    "id" in key ? readSessions(look, { ...NEWEST, where: {} }, { OR: [key, { name: key.id }] }) : [],
};

/** What agents have done. These grow with the history, and their text is encrypted, so it is compared in code. */
export const WORK_SOURCES = [intents, approvals, actions, plans, runs, anomalies, rollbacks, sessions];
