import type { z } from "zod";
import { RemitClientError } from "./client-error";
import type { Settings } from "./settings";
import { send, type ApiRequest } from "./transport";

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 1000;

/** A server that is down or starting, or a proxy that says so. */
function mayPass(error: unknown): boolean {
  if (!(error instanceof RemitClientError)) return false;
  return error.code === "unreachable" || [502, 503, 504].includes(error.status ?? 0);
}

export async function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  signal?.throwIfAborted();
  await new Promise<void>((resolve) => {
    const timer = setTimeout(wake, ms);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
  signal?.throwIfAborted();
}

/** `seconds` count from the first failure, since a long poll may have gone well for a while before it. */
export async function retrying<Answer>(
  attempt: () => Promise<Answer>,
  { seconds, signal }: { seconds: number; signal: AbortSignal | undefined },
): Promise<Answer> {
  let deadline: number | undefined;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      const now = performance.now();
      deadline ??= now + seconds * 1000;
      if (!mayPass(error) || now >= deadline) throw error;
      await pause(Math.min(pauseMs, deadline - now), signal);
    }
  }
}

/** Every attempt at a POST carries the same idempotency key, so one whose answer was lost has no second effect. */
export function call<Answer>(
  settings: Settings,
  request: Omit<ApiRequest, "seconds" | "idempotencyKey">,
  schema: z.ZodType<Answer>,
): Promise<Answer> {
  const idempotencyKey = request.method === "POST" ? crypto.randomUUID() : undefined;
  const attempt = { ...request, idempotencyKey, seconds: settings.timeoutSeconds };
  return retrying(() => send(settings, attempt, schema), {
    seconds: settings.retrySeconds,
    signal: request.signal,
  });
}
