import { z } from "zod";
import type { Db } from "../../platform/database/client";
import type { Intent } from "../intents/intent-store";
import { checkResultSchema, toVerification, type Verification } from "./verification";

export const verificationViewSchema = z.object({
  /** `unverified`: it has no checks. `pending`: they have not been run. Otherwise, how the last attempt stands. */
  state: z.enum(["unverified", "pending", "running", "failed", "verified"]),
  /** Why it is `unverified` or `failed`. */
  reason: z.string().optional(),
  checks: z.array(
    checkResultSchema.extend({
      /** Set while the check waits for a person. */
      approvalId: z.string().optional(),
    }),
  ),
});
export type VerificationView = z.infer<typeof verificationViewSchema>;

export const REMOTE_HAS_NO_CHECKS = "The agent is remote, so Remit cannot run checks on its work.";

/** By intent. Those without checks, which are most, cost no query. */
export async function findLatestAttempts(db: Db, intents: Intent[]): Promise<Map<string, Verification>> {
  const ids = intents.flatMap(({ id, checks }) => (checks === null ? [] : id));
  if (ids.length === 0) return new Map();
  const where = { intentId: { in: ids } };
  const latest = await db.verification.groupBy({ by: ["intentId"], where, _max: { id: true } });
  const rows = await db.verification.findMany({
    where: { id: { in: latest.flatMap(({ _max: { id } }) => id ?? []) } },
  });
  return new Map(rows.map((row) => [row.intentId, toVerification(row)]));
}

export function toVerificationView(
  intent: Intent,
  attempt: Verification | undefined,
  waiting: readonly { id: string; actionId: string | null }[],
): VerificationView {
  if (attempt) {
    const checks = attempt.checks.map((result) => ({
      ...result,
      approvalId: waiting.find(({ actionId }) => actionId === result.actionId)?.id,
    }));
    return { state: attempt.state, reason: attempt.reason, checks };
  }
  const { checks } = intent.structured;
  if (checks) return { state: "pending", checks: checks.map((check) => ({ check, state: "pending" })) };
  const reason = intent.agent.location === "local" ? "It has no checks." : REMOTE_HAS_NO_CHECKS;
  return { state: "unverified", reason, checks: [] };
}
