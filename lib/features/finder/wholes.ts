import { z } from "zod";
import type { Db } from "../../platform/database/client";
import { FINDER_LIMITS } from "./limits";
import type { Key } from "./read-keys";

type Whole = (db: Db, id: string) => Promise<(Key | undefined)[]>;

const byId = (id: string | undefined): Key | undefined => (id === undefined ? undefined : { id });

/** Parts have ids that the API and the log show, but no page of their own. */
const WHOLES: Record<string, Whole> = {
  async verification(db, id) {
    const row = await db.verification.findUnique({ where: { id }, select: { intentId: true } });
    return [byId(row?.intentId)];
  },
  async handoff(db, id) {
    const row = await db.handoff.findUnique({ where: { id }, select: { planId: true } });
    return [byId(row?.planId)];
  },
  async modelRequest(db, id) {
    const row = await db.modelRequest.findUnique({ where: { id }, select: { agentSessionId: true } });
    return [byId(row?.agentSessionId)];
  },
  /** By the id that OpenTelemetry gave it, which is unique only to its sender. */
  async trace(db, id) {
    if (id.includes("-")) return [];
    const rows = await db.$queryRaw`SELECT COALESCE("intentId", "id") AS "id" FROM "Trace"
      WHERE "senderId" IN (SELECT "id" FROM "Agent") AND "key" = ${id} LIMIT ${FINDER_LIMITS.hitsPerKind}`;
    return z.array(z.object({ id: z.string() })).parse(rows);
  },
  async backTest(db, id) {
    const row = await db.worldModelChange.findFirst({ where: { backTestId: id }, select: { id: true } });
    return [byId(row?.id)];
  },
  async attestation(db, id) {
    const row = await db.attestation.findUnique({ where: { id }, select: { invariantId: true } });
    return row ? [{ name: row.invariantId, of: "rule" }] : [];
  },
  async database(db, id) {
    const row = await db.database.findUnique({ where: { id }, select: { workspaceId: true } });
    return [byId(row?.workspaceId)];
  },
  async delivery(db, id) {
    const row = await db.delivery.findUnique({ where: { id }, select: { channelId: true } });
    return [byId(row?.channelId)];
  },
};

/** The records whose pages show the part with this id. Their sources decide who may find them. */
export async function wholesOf(db: Db, id: string): Promise<Key[]> {
  const found = await Promise.all(Object.values(WHOLES).map((whole) => whole(db, id)));
  return found.flat().filter((key) => key !== undefined);
}
