import { verdictSchema } from "./answers";
import { SDK_LIMITS } from "./limits";
import { LEAST_POLL_MS } from "./long-poll";
import { pause, retrying } from "./retry";
import { checkedSeconds, type Settings } from "./settings";
import { tell } from "./tell";
import { send, type ApiRequest } from "./transport";
import type { HoldOptions, Verdict } from "./types";

const LEAVING_SECONDS = 2;

export interface Poll {
  id: string;
  waiter: string;
  seconds: number;
  last: boolean;
}

function toRequest(input: Poll, seconds: number, signal?: AbortSignal): ApiRequest {
  return { method: "POST", path: "/actions/:id/hold", input, seconds, signal };
}

export async function waitFor(
  settings: Settings,
  held: Verdict,
  options: HoldOptions = {},
): Promise<Verdict> {
  if (held.decision !== "ask") return held;
  const { signal, holdSeconds = settings.holdSeconds } = options;
  const deadline = performance.now() + checkedSeconds(holdSeconds, "holdSeconds") * 1000;
  const who = { id: held.id, waiter: crypto.randomUUID() };
  const schema = verdictSchema.refine(({ id }) => id === held.id);

  async function poll(): Promise<{ verdict: Verdict; last: boolean }> {
    const left = Math.max(0, deadline - performance.now()) / 1000;
    const last = left <= SDK_LIMITS.sdkPollSeconds;
    const seconds = last ? left : SDK_LIMITS.sdkPollSeconds;
    const request = toRequest(
      { ...who, seconds, last },
      Math.ceil(seconds) + settings.timeoutSeconds,
      signal,
    );
    return { verdict: await send(settings, request, schema), last };
  }

  const approvalUrl = `${settings.url}/approvals/${held.approvalId}`;
  tell("onHold", () => settings.onHold?.({ verdict: held, approvalUrl }));
  try {
    for (;;) {
      const began = performance.now();
      const { verdict, last } = await retrying(poll, { seconds: settings.retrySeconds, signal });
      if (verdict.decision !== "ask") return verdict;
      if (last && performance.now() + LEAST_POLL_MS >= deadline) return verdict;
      await pause(Math.max(0, began + LEAST_POLL_MS - performance.now()), signal);
    }
  } catch (error) {
    // The server may not have seen a poll yet, and would then go on asking a person for nothing.
    const leaving = toRequest({ ...who, seconds: 0, last: true }, LEAVING_SECONDS);
    await send(settings, leaving, schema).catch(() => undefined);
    throw error;
  }
}
