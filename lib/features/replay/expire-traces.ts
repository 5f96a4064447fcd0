import { DAY_MS } from "../../engine/days";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import type { Services } from "../services";
import { SYSTEM } from "../use-case/actor";
import { currentWorldModel } from "../world-model/current-world-model";

const TRACES_AT_ONCE = 200;
const SPANS_AT_ONCE = 2000;

/** False once nothing is left to drop. */
async function expireSome(tx: Transaction, before: Date): Promise<boolean> {
  const { db } = tx;
  const select = { id: true };
  const traces = await db.trace.findMany({
    where: { receivedAt: { lt: before } },
    select,
    take: TRACES_AT_ONCE,
  });
  if (traces.length === 0) return false;
  const owners = { in: traces.map(({ id }) => id) };
  const spans = await db.span.findMany({ where: { ownerId: owners }, select, take: SPANS_AT_ONCE });
  await db.span.deleteMany({ where: { id: { in: spans.map(({ id }) => id) } } });
  if (spans.length === SPANS_AT_ONCE) return true;
  await db.trace.deleteMany({ where: { id: owners } });
  recordEvent(tx, { type: "spans.expired", actorId: SYSTEM, facts: { traces: traces.length } });
  return true;
}

/** A trace goes whole, so that age makes no orphans. Each commit is small, since decisions wait for it. */
export async function expireOldTraces(services: Services): Promise<void> {
  const { retention } = (await currentWorldModel(services, services.db)).document;
  const before = new Date(services.now().getTime() - retention.spans_days * DAY_MS);
  for (let more = true; more && !services.stopping.aborted;)
    more = await services.writer.commit((tx) => expireSome(tx, before));
}
