import { LIMITS } from "../../../engine/limits";
import type { HandoffSummary } from "../../../features/roles/handoff-summary";
import { messageOf } from "../../../platform/errors";
import { watch, whyStopped } from "../run/watch-intent";
import type { WholeAgent } from "../run/whole-agent";

/** Why no work may be done on the handoff just now, if none may. */
export async function findObstacle(
  { api, agent }: WholeAgent,
  { id, intentId }: HandoffSummary,
  signal: AbortSignal,
): Promise<string | undefined> {
  const stopped = whyStopped(await api("getIntent", { id: intentId }, signal));
  if (stopped) return stopped;
  if ((await api("getAgent", { id: agent.id }, signal)).paused) return `${agent.name} is paused.`;
  // The list spares the server the brief, which takes long to put together.
  const { items } = await api("listHandoffs", { limit: LIMITS.pageSize }, signal);
  if (items.some((open) => open.id === id)) return undefined;
  const { state } = await api("getHandoff", { id }, signal);
  if (state === "open") return undefined;
  return state === "unanswered" ? "Its handoff has expired." : `Its handoff was ${state}.`;
}

/** Resolves with a sentence when the CLI must end. Not knowing whether it must is such a case. */
export function untilObstacle(
  worker: WholeAgent,
  handoff: HandoffSummary,
  signal: AbortSignal,
): Promise<string> {
  return watch(() => findObstacle(worker, handoff, signal), signal).catch(
    (error: unknown) => `Its handoff can no longer be read. ${messageOf(error)}`,
  );
}
