import { z } from "zod";
import type { Db } from "../../platform/database/client";
import { FINDER_LIMITS } from "./limits";
import type { Key } from "./read-keys";

export interface Whole {
  key: Key;
  /** For a whole whose page lists its parts: the query that starts the list at this one. */
  from?: Record<string, string>;
}

const byId = (id: string | null | undefined): Whole[] => (id ? [{ key: { id } }] : []);

/** Lists are newest first, and begin below their cursor. */
function cursorAt(id: string): string {
  const next = (BigInt(`0x${id.replaceAll("-", "")}`) + 1n).toString(16).padStart(32, "0");
  return next.replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** By a part's name. Parts have ids that the API and the log show, but no page of their own. */
const WHOLES: Record<string, (db: Db, id: string) => Promise<Whole[]>> = {
  async verification(db, id) {
    const row = await db.verification.findUnique({ where: { id }, select: { intentId: true } });
    return byId(row?.intentId);
  },
  async handoff(db, id) {
    const row = await db.handoff.findUnique({ where: { id }, select: { planId: true } });
    return byId(row?.planId);
  },
  async "model request"(db, id) {
    const row = await db.modelRequest.findUnique({ where: { id }, select: { agentSessionId: true } });
    return row ? [{ key: { id: row.agentSessionId }, from: { cursor: cursorAt(id) } }] : [];
  },
  /** By the id that OpenTelemetry gave it, which is unique only to its sender. */
  async trace(db, id) {
    if (id.includes("-")) return [];
    const rows = await db.$queryRaw`SELECT COALESCE("intentId", "id") AS "id" FROM "Trace"
      WHERE "senderId" IN (SELECT "id" FROM "Agent") AND "key" = ${id} LIMIT ${FINDER_LIMITS.hitsPerKind}`;
    return z
      .array(z.object({ id: z.string() }))
      .parse(rows)
      .map((key) => ({ key }));
  },
  async "back-test"(db, id) {
    const row = await db.worldModelChange.findFirst({ where: { backTestId: id }, select: { id: true } });
    return byId(row?.id);
  },
  async attestation(db, id) {
    const row = await db.attestation.findUnique({ where: { id }, select: { invariantId: true } });
    return row ? [{ key: { name: row.invariantId, of: "rule" } }] : [];
  },
  async database(db, id) {
    const row = await db.database.findUnique({ where: { id }, select: { workspaceId: true } });
    return byId(row?.workspaceId);
  },
  async delivery(db, id) {
    const row = await db.delivery.findUnique({ where: { id }, select: { channelId: true } });
    return row ? [{ key: { id: row.channelId }, from: { ...row, cursor: cursorAt(id) } }] : [];
  },
  async credential(db, id) {
    const row = await db.credential.findUnique({ where: { id }, select: { userId: true, agentId: true } });
    return byId(row?.agentId ?? row?.userId);
  },
};

/** The records that the part with this id belongs to. Their sources decide who may find them. */
export async function wholesOf(db: Db, id: string): Promise<(Whole & { part: string })[]> {
  const found = await Promise.all(
    Object.entries(WHOLES).map(async ([part, find]) =>
      (await find(db, id)).map((whole) => ({ ...whole, part })),
    ),
  );
  return found.flat();
}
