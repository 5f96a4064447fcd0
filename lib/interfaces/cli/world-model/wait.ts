import { setTimeout as sleep } from "node:timers/promises";
import { CommandError } from "../../../platform/errors";
import { MODEL_COMMAND_LIMITS } from "./limits";

const POLL_MS = 250;

export function secondsToWait(given: string): number {
  const most = MODEL_COMMAND_LIMITS.longestWaitSeconds;
  if (/^\d+(?:\.\d+)?$/.test(given) && Number(given) <= most) return Number(given);
  throw new CommandError(`--wait must be a number of seconds from 0 to ${most}.`, 2);
}

/** The first answer that is done, or the last before time ran out. */
export async function pollUntil<Answer>(
  read: () => Promise<Answer>,
  isDone: (answer: Answer) => boolean,
  seconds: number,
): Promise<Answer> {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const answer = await read();
    if (isDone(answer) || performance.now() >= deadline) return answer;
    await sleep(POLL_MS);
  }
}
