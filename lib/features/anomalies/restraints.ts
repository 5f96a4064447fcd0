import { setTimeout as sleep } from "node:timers/promises";
import { ANOMALY_LIMITS } from "../../engine/anomalies/limits";
import type { Db } from "../../platform/database/client";

/** A copy of the few stored restraints, since each action looks for its own. */
export class Restraints {
  private until = new Map<string, Date>();

  constructor(private readonly now: () => Date) {}

  async load(db: Db): Promise<void> {
    const rows = await db.restraint.findMany({ where: { until: { gt: this.now() } } });
    this.until = new Map(rows.map((row) => [`${row.response} ${row.agentSessionId}`, row.until]));
  }

  has(agentSessionId: string, response: "checkpoint" | "throttle"): boolean {
    const until = this.until.size > 0 ? this.until.get(`${response} ${agentSessionId}`) : undefined;
    return until !== undefined && until > this.now();
  }

  pace(agentSessionId: string): Promise<void> | undefined {
    return this.has(agentSessionId, "throttle") ? sleep(ANOMALY_LIMITS.throttleSeconds * 1000) : undefined;
  }
}
