import type { Db } from "../../platform/database/client";
import { PROMPT, SYSTEM } from "../use-case/actor";

/** Returns a way to name each of these people and agents. */
export async function lookUpNames(
  db: Db,
  ids: readonly (string | null | undefined)[],
): Promise<(id: string) => string> {
  const wanted = {
    where: { id: { in: [...new Set(ids.flatMap((id) => id ?? []))] } },
    select: { id: true, name: true },
  };
  const named = [...(await db.user.findMany(wanted)), ...(await db.agent.findMany(wanted))];
  const names = new Map([
    [SYSTEM, "Remit"],
    [PROMPT, "The owner's prompt"],
    ...named.map(({ id, name }) => [id, name] as const),
  ]);
  return (id) => names.get(id) ?? id;
}
