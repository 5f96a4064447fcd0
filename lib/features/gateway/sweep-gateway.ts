import { DAY_MS } from "../../engine/days";
import { GATEWAY_LIMITS } from "../../engine/gateway/limits";
import type { GatewayPolicy } from "../../engine/gateway/policy";
import type { Transaction } from "../../platform/writer/transaction";

/** An id starts with its time, so this sorts before every id that was made from then on. */
function idAt(time: number): string {
  const hex = Math.floor(time).toString(16).padStart(12, "0");
  return `${hex.slice(0, 8)}-${hex.slice(8)}`;
}

/** The sums of sessions and days stay, and so do the events. */
export async function sweepGateway({ db, now }: Transaction, policy: GatewayPolicy): Promise<void> {
  const before = (days: number): number => now.getTime() - days * DAY_MS;
  const contentDays = Math.min(policy.content_days, policy.metadata_days);
  await db.modelContent.deleteMany({ where: { requestId: { lt: idAt(before(contentDays)) } } });
  await db.modelRequest.deleteMany({
    where: { id: { lt: idAt(before(policy.metadata_days)) }, state: { not: "running" } },
  });
  await db.responseChain.deleteMany({ where: { writtenAt: { lt: before(GATEWAY_LIMITS.chainDays) } } });
}
