import { ATTEMPT_LIMITS } from "../../engine/intent/attempts";
import type { Db } from "../../platform/database/client";
import type { Intent } from "./intent-store";

export type Attempt = Pick<Intent, "id" | "agentId" | "realWorkspace" | "rawInput" | "structured">;

const folded = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[\s.!]+/g, " ")
    .trim();

type Asked = Pick<Attempt, "realWorkspace" | "rawInput">;

/** The whole request is compared: different ones may share a title, and an agent can claim any title. */
export function asksTheSameAs({ realWorkspace, rawInput }: Asked): (other: Asked) => boolean {
  const request = folded(rawInput);
  return (other) => other.realWorkspace === realWorkspace && folded(other.rawInput) === request;
}

/** The agent's other attempts at the same request in the same workspace, the nearest in time first, or the `latest`. */
export async function otherAttempts(
  db: Db,
  intent: Attempt,
  when: "before" | "after" | "latest",
): Promise<string[]> {
  const { id, agentId } = intent;
  // All erased requests read alike.
  if ((await db.erasedIntent.count({ where: { intentId: id } })) > 0) return [];
  const neighbours = await db.intent.findMany({
    where: { agentId, id: { before: { lt: id }, after: { gt: id }, latest: { not: id } }[when] },
    orderBy: { id: when === "after" ? "asc" : "desc" },
    take: ATTEMPT_LIMITS.neighboursCompared,
    select: { id: true, realWorkspace: true, rawInput: true },
  });
  return neighbours.filter(asksTheSameAs(intent)).map((other) => other.id);
}
