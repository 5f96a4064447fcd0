import { readdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { readOrNothing } from "./read-proc";
import type { Throttle } from "./sandbox";

/** A throttled command runs for this long, and is then paused for as long. */
const TURN_MS = 200;

async function childrenOf(pid: number): Promise<number[]> {
  const children: number[] = [];
  for (const thread of await readdir(`/proc/${pid}/task`).catch(() => [])) {
    const listed = await readOrNothing(`/proc/${pid}/task/${thread}/children`);
    children.push(...(listed.match(/\d+/g) ?? []).map(Number));
  }
  return children;
}

async function isRunnable(pid: number): Promise<boolean> {
  const stat = await readOrNothing(`/proc/${pid}/stat`);
  // The state follows the name, which may hold anything.
  return /^\) [^TtX]/.test(stat.slice(stat.lastIndexOf(")")));
}

export interface Braked {
  /** The sandbox's first process, as this one sees it. It adopts every orphan, so all the others descend from it. */
  firstPid: number;
  cpuSeconds(): number;
  /** Does nothing once the sandbox is ending, when its ids may pass to other processes. */
  signal(pid: number, signal: "SIGSTOP" | "SIGCONT"): void;
  ended: AbortSignal;
}

/** Parents first: a paused one reaps no child, so no id is reused meanwhile, and no shell sees its job stop. */
async function pauseAll(sandbox: Braked): Promise<number[]> {
  const [found, paused] = [new Set([sandbox.firstPid]), [] as number[]];
  for (const pid of found) {
    if (sandbox.ended.aborted) break;
    // What the command itself has stopped is not Remit's to continue.
    if (await isRunnable(pid)) {
      sandbox.signal(pid, "SIGSTOP");
      paused.push(pid);
    }
    for (const child of await childrenOf(pid)) found.add(child);
  }
  return paused;
}

/**
 * Halves a sandbox's CPU time while the throttle applies, until the sandbox ends. It pauses, since a lowered priority
 * slows nothing on an idle machine, and only root could raise it again. A command that only waits is left alone.
 */
export async function brake(sandbox: Braked, throttle: Throttle): Promise<void> {
  const turn = (): Promise<boolean> => sleep(TURN_MS, true, { signal: sandbox.ended }).catch(() => false);
  for (let used = 0; await turn();) {
    const isBusy = sandbox.cpuSeconds() > used;
    used = sandbox.cpuSeconds();
    if (!isBusy || !throttle.applies()) continue;
    const paused = await pauseAll(sandbox);
    throttle.onPause(true);
    await turn();
    for (const pid of paused.reverse()) sandbox.signal(pid, "SIGCONT");
    throttle.onPause(false);
  }
}
