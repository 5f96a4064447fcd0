import { z } from "zod";
import { apiSchema } from "../../engine/gateway/apis";
import { toUsd } from "../../engine/gateway/money";
import { gatewayRuleSchema } from "../../engine/gateway/objection";
import { NO_USAGE, usageSchema } from "../../engine/gateway/usage";
import { identifierSchema } from "../../engine/text";
import type { ModelRequestRow } from "../../platform/database/client";
import { endStateSchema } from "../audit/events/gateway";
import { byId, newestFirst, pageInput, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { findSession } from "./session-view";

const requestViewSchema = z.object({
  id: z.string(),
  intentId: z.string().optional(),
  subagent: z.string().optional(),
  api: apiSchema,
  model: z.string(),
  state: z.enum([...endStateSchema.options, "running", "blocked"]),
  /** What blocked or flagged it. */
  rule: gatewayRuleSchema.optional(),
  message: z.string().optional(),
  startedAt: z.string(),
  durationMs: z.number().optional(),
  /** The provider's. */
  status: z.number().optional(),
  /** Null is unknown. */
  usage: usageSchema.nullable(),
  usd: z.number().nullable(),
  hasContent: z.boolean(),
});
export type RequestView = z.infer<typeof requestViewSchema>;

function toRequestView(row: ModelRequestRow, hasContent: boolean): RequestView {
  return requestViewSchema.parse({
    ...Object.fromEntries(Object.entries(row).filter(([, value]) => value !== null)),
    startedAt: new Date(Number(row.startedAt)).toISOString(),
    usage: usageSchema.safeParse(row).data ?? null,
    usd: row.nanoUsd === null ? null : toUsd(Number(row.nanoUsd)),
    ...(row.state === "blocked" && { usage: NO_USAGE, usd: 0 }),
    hasContent,
  });
}

export const listModelRequests = query({
  permission: "gateway:read",
  input: pageInput.extend({ id: identifierSchema }),
  output: pageOf(requestViewSchema),
  async read({ services, agents, input }) {
    const { db } = services;
    await services.writer.caughtUp();
    const { id: agentSessionId } = await findSession(db, agents, input.id);
    const rows = await db.modelRequest.findMany(newestFirst(input, { agentSessionId }));
    const kept = await db.modelContent.findMany({
      where: { requestId: { in: rows.map(byId) } },
      select: { requestId: true },
    });
    const withContent = new Set(kept.map(({ requestId }) => requestId));
    return toPage(rows, input.limit, byId, (shown) =>
      shown.map((row) => toRequestView(row, withContent.has(row.id))),
    );
  },
});
