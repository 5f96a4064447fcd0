import { z } from "zod";
import { RISK_LEVELS, riskLevelSchema } from "../../engine/risk";
import { identifierSchema } from "../../engine/text";
import { approvalKindSchema, approvalStatusSchema } from "../audit/event-types";
import { approvalsOfTeam, teamFilterSchema } from "../teams/team-filter";
import { byId, limitSchema, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { toApproval, WITH_VOTES } from "./approval-store";
import { approvalViewSchema, respondWithApproval, toApprovalViews } from "./approval-view";

export const getApproval = query({
  permission: "approval:read",
  input: z.object({ id: identifierSchema }),
  output: approvalViewSchema,
  read: (call) => respondWithApproval(call, call.input),
});

export const listApprovals = query({
  permission: "approval:read",
  input: pageInput.extend({
    status: approvalStatusSchema.optional(),
    kind: approvalKindSchema.optional(),
    riskLevel: riskLevelSchema.optional(),
    intentId: identifierSchema.optional(),
    teamId: teamFilterSchema,
  }),
  output: pageOf(approvalViewSchema),
  async read({ services: { db }, actor, agents, input }) {
    const { status, kind, riskLevel, intentId } = input;
    const where = {
      status,
      kind,
      riskLevel,
      intentId,
      agent: agents,
      ...approvalsOfTeam(input.teamId, actor.id),
    };
    const rows = await db.approval.findMany({ ...newestFirst(input, where), include: WITH_VOTES });
    return toPage(rows, input.limit, byId, (shown) => toApprovalViews(db, actor, shown.map(toApproval)));
  },
});

/** The most urgent of what waits: highest risk first, then soonest to expire. `total` counts all of it. */
export const getInbox = query({
  permission: "approval:read",
  input: z.object({ limit: limitSchema, teamId: teamFilterSchema }),
  output: z.object({ items: z.array(approvalViewSchema), total: z.number() }),
  async read({ services: { db }, actor, agents, input }) {
    const where = { status: "pending", agent: agents, ...approvalsOfTeam(input.teamId, actor.id) };
    const approvals = [];
    for (const riskLevel of RISK_LEVELS.toReversed()) {
      const take: number = input.limit - approvals.length;
      const orderBy = [{ expiresAt: "asc" as const }, { id: "asc" as const }];
      approvals.push(
        ...(await db.approval.findMany({
          where: { ...where, riskLevel },
          orderBy,
          take,
          include: WITH_VOTES,
        })),
      );
    }
    return {
      items: await toApprovalViews(db, actor, approvals.map(toApproval)),
      total: await db.approval.count({ where }),
    };
  },
});
