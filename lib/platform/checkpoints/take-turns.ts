import { setImmediate } from "node:timers/promises";

const TURN_MS = 15;
let turnEnds = 0;

/** One thread serves every workspace, so long work calls this often. It waits only once its turn is used up. */
export async function giveWay(): Promise<void> {
  if (performance.now() < turnEnds) return;
  await setImmediate();
  turnEnds = performance.now() + TURN_MS;
}

/** Runs the tasks that it is given one after another. */
export function oneAtATime(): <Result>(task: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(task);
    last = result.catch(() => undefined);
    return result;
  };
}
