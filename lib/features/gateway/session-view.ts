import { z } from "zod";
import { tallySchema, type Account, type Tally } from "../../engine/gateway/account";
import { budgetInForce, spentOf } from "../../engine/gateway/budget";
import { toUsd } from "../../engine/gateway/money";
import { budgetSchema, limitsOf, type Budget } from "../../engine/gateway/policy";
import type { Db, Prisma } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { budgetOf } from "../agents/agents";
import { ALL_AGENTS, viewPauses } from "../agents/pauses";
import { findToolBlocks } from "../loops/tool-blocks";
import type { Services } from "../services";
import type { AgentScope, Call } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";
import { blockSchema, dayOf, toDayBook, toSessionBook, type Block } from "./books";

/** The sums leave out the requests that `unknownUsage` and `unknownCost` count. */
export const spendSchema = tallySchema.omit({ nanoUsd: true }).extend({ usd: z.number() });
export type Spend = z.infer<typeof spendSchema>;

export const toSpend = ({ nanoUsd, ...counts }: Tally): Spend => ({ ...counts, usd: toUsd(nanoUsd) });

const budgetViewSchema = z.object({
  limits: budgetSchema,
  /** What counts against them, with all that was reserved for requests whose usage is unknown. */
  used: budgetSchema.required(),
});
export type BudgetView = z.infer<typeof budgetViewSchema>;

export const sessionViewSchema = z.object({
  id: z.string(),
  /** The client's own id for it. */
  name: z.string().optional(),
  agentId: z.string(),
  agentName: z.string(),
  /** Its latest. */
  intent: z.object({ id: z.string(), ref: z.string() }).optional(),
  createdAt: z.string(),
  lastRequestAt: z.string().optional(),
  running: z.number(),
  spend: spendSchema,
  budgets: z.object({ session: budgetViewSchema, day: budgetViewSchema }),
  paused: z.boolean(),
  halted: z.boolean(),
  /** Of its requests to a model, or else of a tool call that hooks or the MCP firewall denied. */
  block: blockSchema.extend({ of: z.enum(["request", "tool"]) }).optional(),
});
export type SessionView = z.infer<typeof sessionViewSchema>;

export const WITH_SESSION_FACTS = {
  agent: true,
  gateway: true,
  intents: {
    where: { status: { not: "draft" } },
    orderBy: { id: "desc" },
    take: 1,
    select: { id: true, ref: true },
  },
} satisfies Prisma.AgentSessionInclude;

export type FullSession = Prisma.AgentSessionGetPayload<{ include: typeof WITH_SESSION_FACTS }>;

export async function findSession(db: Db, scope: AgentScope, id: string): Promise<FullSession> {
  const session = await db.agentSession.findFirst({
    where: { id, agent: scope },
    include: WITH_SESSION_FACTS,
  });
  if (!session) throw notFound("agent session");
  return session;
}

const stillStands = ({ rule, at }: Block, today: string): boolean =>
  rule !== "budget.day" || at.startsWith(today);

const toBudgetView = (budget: Budget, account: Account): BudgetView => ({
  limits: budgetInForce(budget, account),
  used: spentOf(account),
});

export async function toSessionViews(services: Services, sessions: FullSession[]): Promise<SessionView[]> {
  const { db } = services;
  const { document } = await currentWorldModel(services, db);
  const agentIds = [...new Set(sessions.map(({ agentId }) => agentId))];
  const today = dayOf(services.now());
  const days = await db.gatewayDay.findMany({ where: { day: today, agentId: { in: agentIds } } });
  const toolBlocks = await findToolBlocks(
    services,
    db,
    sessions.map(({ id }) => id),
  );
  const pauses = await viewPauses(db, agentIds);

  return sessions.map(({ id, name, agent, gateway, intents, createdAt, haltedAt }) => {
    const { account, block, lastRequestAt } = toSessionBook(gateway);
    const day = toDayBook(days.find(({ agentId }) => agentId === agent.id));
    const limits = limitsOf(document.gateway, agent.id, budgetOf(agent));
    const toolBlock = toolBlocks.get(id);
    return {
      id,
      name: name ?? undefined,
      agentId: agent.id,
      agentName: agent.name,
      intent: intents[0],
      createdAt: createdAt.toISOString(),
      lastRequestAt,
      running: account.running,
      spend: toSpend(account.tally),
      budgets: { session: toBudgetView(limits.session, account), day: toBudgetView(limits.day, day.account) },
      paused: pauses.has(agent.id) || pauses.has(ALL_AGENTS),
      halted: haltedAt !== null,
      block:
        block && stillStands(block, today)
          ? { of: "request", ...block }
          : toolBlock && { of: "tool", rule: "loop.blocked", ...toolBlock },
    };
  });
}

export async function viewSession(
  { services, agents }: Call<unknown>,
  { id }: { id: string },
): Promise<SessionView> {
  const [view] = await toSessionViews(services, [await findSession(services.db, agents, id)]);
  if (!view) throw notFound("agent session");
  return view;
}
