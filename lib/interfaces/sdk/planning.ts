import { intentSchema } from "./answers";
import { toIntent } from "./intent";
import { longPoll } from "./long-poll";
import { handoffSchema, openHandoffsSchema, planSchema } from "./plan-answers";
import { call } from "./retry";
import type { Settings } from "./settings";
import { toJson } from "./transport";
import type { CallOptions, Handoff, Plan, Planning } from "./types";

const SETTLED: readonly Plan["status"][] = ["held", "sealed", "failed", "cancelled"];

/** Nothing, if it has closed since it was listed. */
async function takeUp(settings: Settings, id: string, { signal }: CallOptions): Promise<Handoff | undefined> {
  const read = { method: "GET", signal } as const;
  const { brief, ...record } = await call(
    settings,
    { ...read, path: "/handoffs/:id", input: { id } },
    handoffSchema,
  );
  if (!brief) return undefined;
  const intent = await call(
    settings,
    { ...read, path: "/intents/:id", input: { id: record.intentId } },
    intentSchema,
  );

  async function close(path: string, members: object, options: CallOptions = {}): Promise<void> {
    const input = JSON.parse(toJson({ ...members, id })) as object;
    await call(settings, { method: "POST", path, input, signal: options.signal }, handoffSchema);
  }
  return {
    ...record,
    brief,
    intent: toIntent(settings, intent, undefined, { id }),
    answer: (answer: object, options?: CallOptions) => close("/handoffs/:id/answer", answer, options),
    decline: (reason, options) => close("/handoffs/:id/decline", { reason }, options),
  };
}

export function planningOf(settings: Settings): Planning {
  return {
    getPlan: (id, { signal } = {}) =>
      call(settings, { method: "GET", path: "/plans/:id", input: { id }, signal }, planSchema),

    waitForPlan(plan, options) {
      const input = { id: typeof plan === "string" ? plan : plan.id };
      const isAwaited = ({ status }: Plan): boolean => SETTLED.includes(status);
      return longPoll(settings, { path: "/plans/:id", input, schema: planSchema, isAwaited }, options);
    },

    async nextHandoff({ signal, holdSeconds = settings.holdSeconds } = {}) {
      const began = performance.now();
      for (let left = holdSeconds; ; left = Math.max(0, holdSeconds - (performance.now() - began) / 1000)) {
        const { items } = await longPoll(
          settings,
          {
            path: "/handoffs",
            input: { limit: 1 },
            schema: openHandoffsSchema,
            isAwaited: (page) => page.items.length > 0,
          },
          { signal, holdSeconds: left },
        );
        if (!items[0]) return undefined;
        const handoff = await takeUp(settings, items[0].id, { signal });
        if (handoff || left === 0) return handoff;
      }
    },
  };
}
