import type { z } from "zod";
import { SDK_LIMITS } from "./limits";
import { pause, retrying } from "./retry";
import { checkedSeconds, type Settings } from "./settings";
import { send } from "./transport";
import type { HoldOptions } from "./types";

/** Between the starts of two polls, should a server answer at once, as one that is stopping does. */
export const LEAST_POLL_MS = 250;

interface Watched<Answer> {
  /** It takes `wait`, in seconds. */
  path: string;
  input: object;
  schema: z.ZodType<Answer>;
  isAwaited: (answer: Answer) => boolean;
}

/** Gives the awaited answer, or the last one within `holdSeconds`. */
export async function longPoll<Answer>(
  settings: Settings,
  { path, input, schema, isAwaited }: Watched<Answer>,
  { signal, holdSeconds = settings.holdSeconds }: HoldOptions = {},
): Promise<Answer> {
  const deadline = performance.now() + checkedSeconds(holdSeconds, "holdSeconds") * 1000;
  for (;;) {
    const began = performance.now();
    const wait = Math.min(Math.max(0, deadline - began) / 1000, SDK_LIMITS.sdkPollSeconds);
    const seconds = Math.ceil(wait) + settings.timeoutSeconds;
    const request = { method: "GET", path, input: { ...input, wait }, seconds, signal } as const;
    const answer = await retrying(() => send(settings, request, schema), {
      seconds: settings.retrySeconds,
      signal,
    });
    if (isAwaited(answer) || performance.now() >= deadline) return answer;
    await pause(Math.max(0, began + LEAST_POLL_MS - performance.now()), signal);
  }
}
