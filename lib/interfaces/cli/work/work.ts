import { setTimeout as sleep } from "node:timers/promises";
import { isWithin } from "../../../engine/effects/paths";
import { LIMITS } from "../../../engine/limits";
import type { Brief } from "../../../features/roles/brief";
import type { HandoffSummary } from "../../../features/roles/handoff-summary";
import { CommandError } from "../../../platform/errors";
import { ApiCallError } from "../api-caller";
import type { Surroundings } from "../connect/surroundings";
import type { RunFlags } from "../run/options";
import { isRefusal } from "../run/watch-intent";
import { prepareAgent, tell, type WholeAgent } from "../run/whole-agent";
import { takeHandoff } from "./take-handoff";
import { findObstacle } from "./watch-handoff";

const POLL_SECONDS = 20;
/** While the server is away, or every open handoff has to wait. */
const REST_MS = 1000;
/** Each try at a handoff that the server postpones puts a denial on record. */
const POSTPONED_MS = 30_000;

interface Shift {
  worker: WholeAgent;
  /** Work elsewhere is left to others. */
  within: string | undefined;
  signal: AbortSignal;
  /** By open handoff: the time before which it is not taken. */
  notBefore: Map<string, number>;
  /** What has been said of a wait, so that it is said once. */
  told: Set<string>;
}

function tellOnce({ told }: Shift, sentence: string): void {
  if (!told.has(sentence)) tell(sentence);
  told.add(sentence);
}

/** The oldest that can be worked on now. */
async function findNext(shift: Shift): Promise<{ handoff: HandoffSummary; brief: Brief } | undefined> {
  const { worker, within, signal, notBefore } = shift;
  const { items } = await worker.api("listHandoffs", { wait: POLL_SECONDS, limit: LIMITS.pageSize }, signal);
  for (const id of notBefore.keys()) if (!items.some((open) => open.id === id)) notBefore.delete(id);
  for (const handoff of items.filter(({ id }) => (notBefore.get(id) ?? 0) <= Date.now())) {
    const obstacle = await findObstacle(worker, handoff, signal);
    if (obstacle) {
      tellOnce(shift, `A handoff is not taken. ${obstacle}`);
      continue;
    }
    const { brief } = await worker.api("getHandoff", { id: handoff.id }, signal);
    if (brief && (within === undefined || isWithin(brief.workspace, within))) return { handoff, brief };
    notBefore.set(handoff.id, Infinity);
  }
  return undefined;
}

/** Whether the next handoff was answered. Nothing, if there was none to take. */
async function takeNext(shift: Shift): Promise<boolean | undefined> {
  const next = await findNext(shift);
  if (!next) return undefined;
  const { handoff, brief } = next;
  const { worker, signal, notBefore, told } = shift;
  const name = `${brief.intentRef}, ${handoff.kind}${brief.step ? ` “${brief.step.id}”` : ""}`;
  told.clear();
  tell(`${name}: started as the ${handoff.role}. ${worker.options.connection.url}/plans/${handoff.planId}`);
  try {
    const { state, why = "" } = await takeHandoff(worker, handoff, brief, signal);
    tell(`${name}: ${state === "postponed" ? "stopped" : state}. ${why}`);
    if (state === "postponed" && !(await findObstacle(worker, handoff, signal).catch(() => undefined)))
      notBefore.set(handoff.id, Date.now() + POSTPONED_MS);
    return state === "answered";
  } catch (error) {
    if (!isRefusal(error) || error.status === 401) throw error;
    tell(`${name}: left. ${error.message}`);
    notBefore.set(handoff.id, Date.now() + POSTPONED_MS);
    return false;
  }
}

/** Takes one handoff at a time until it is interrupted. With `once`, the exit status says whether the first was answered. */
export async function work(
  argv: readonly string[],
  flags: RunFlags & { once?: boolean },
  here: Surroundings,
): Promise<number> {
  // With no --workspace, the folder in which this was started plays no part.
  const worker = await prepareAgent(argv, { ...flags, workspace: flags.workspace ?? here.home }, here);
  if (worker.sandbox.kind !== "bubblewrap") throw new CommandError("`remit work` needs bubblewrap.");
  const interruption = new AbortController();
  const { signal } = interruption;
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"])
    process.on(name, () => interruption.abort("`remit work` was interrupted."));
  const within = flags.workspace === undefined ? undefined : worker.options.workspace;
  const shift: Shift = { worker, within, signal, notBefore: new Map(), told: new Set() };

  tell(`Waiting for the handoffs of ${worker.agent.name}, at ${worker.options.connection.url}.`);
  while (!signal.aborted) {
    const isAnswered = await takeNext(shift).catch((error: unknown) => {
      if (signal.aborted) return undefined;
      if (!(error instanceof ApiCallError) || isRefusal(error)) throw error;
      return void tellOnce(shift, `${error.message} It will be tried again.`);
    });
    if (isAnswered === undefined) await sleep(REST_MS, undefined, { signal }).catch(() => undefined);
    else if (flags.once) return isAnswered ? 0 : 1;
  }
  return flags.once ? 1 : 0;
}
