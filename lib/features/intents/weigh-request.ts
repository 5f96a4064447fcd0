import { roleSchema } from "../../engine/access/permissions";
import { DAY_MS } from "../../engine/days";
import type { Place } from "../../engine/effects/effect";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import { VIOLATION_DAYS, weighRisk } from "../../engine/weigh-risk";
import type { WorldModel } from "../../engine/world-model/world-model";
import type { Db } from "../../platform/database/client";

/** Adds the requester's standing and the agent's recent violations to a request's risk. */
export async function weighRequest(
  { db, now, worldModel }: { db: Db; now: Date; worldModel?: WorldModel },
  structured: StructuredIntent,
  { agentId, requesterId, place }: { agentId: string; requesterId: string | null; place: Place },
): Promise<StructuredIntent> {
  const requester = requesterId === null ? null : await db.user.findUnique({ where: { id: requesterId } });
  const { violation_days: violationDays = VIOLATION_DAYS, repeated_violations: repeatedViolations } =
    worldModel?.policies.risk ?? {};
  const since = new Date(now.getTime() - violationDays * DAY_MS);
  const violations = await db.intent.count({
    where: { agentId, status: "violated", endedAt: { gt: since } },
  });
  const requesterRole = requester ? roleSchema.parse(requester.role) : undefined;
  return weighRisk(structured, { requesterRole, violations, violationDays, repeatedViolations }, place);
}
