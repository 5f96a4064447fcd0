import { REPLAY_LIMITS } from "../../engine/replay/limits";
import type { Db } from "../../platform/database/client";

interface Lifetime {
  id: string;
  createdAt: Date;
  endedAt: Date | null;
}

/** Finds the intents that one agent's spans name. It asks once for each name. */
export class IntentFinder {
  private readonly named = new Map<string, string | undefined>();
  private readonly sessions = new Map<string, Lifetime[]>();

  constructor(
    private readonly db: Db,
    private readonly agentId: string,
  ) {}

  async byName(idOrRef: string): Promise<string | undefined> {
    const { db, agentId, named } = this;
    if (!named.has(idOrRef)) {
      const where = { OR: [{ id: idOrRef }, { ref: idOrRef.toUpperCase() }], agentId };
      named.set(idOrRef, (await db.intent.findFirst({ where, select: { id: true } }))?.id);
    }
    return named.get(idOrRef);
  }

  /** The session's latest intent when the span ended, unless that was long over when the span began. */
  async bySession(name: string, { start, end }: { start: number; end: number }): Promise<string | undefined> {
    const intents = this.sessions.get(name) ?? (await this.readSession(name));
    this.sessions.set(name, intents);
    const latest = intents.find(({ createdAt }) => createdAt.getTime() <= end);
    const overAt = (latest?.endedAt?.getTime() ?? Infinity) + REPLAY_LIMITS.joinSeconds * 1000;
    return start <= overAt ? latest?.id : undefined;
  }

  /** Newest first. */
  private async readSession(name: string): Promise<Lifetime[]> {
    const { db, agentId } = this;
    const agentSessionId =
      (await db.agentSession.findUnique({ where: { name_agentId: { name, agentId } } }))?.id ??
      (await db.subagent.findUnique({ where: { agentId_name: { name, agentId } } }))?.agentSessionId;
    if (agentSessionId === undefined) return [];
    return db.intent.findMany({
      where: { agentSessionId, status: { not: "draft" } },
      select: { id: true, createdAt: true, endedAt: true },
      orderBy: { id: "desc" },
    });
  }
}
