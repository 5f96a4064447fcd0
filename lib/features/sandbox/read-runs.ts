import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { identifierSchema } from "../../engine/text";
import { diffSchema } from "../../platform/checkpoints/checkpoints";
import { notFound } from "../../platform/errors";
import { diffForPeople } from "../checkpoints/read-changes";
import { longPoll } from "../use-case/long-poll";
import { query, type Call } from "../use-case/use-case";
import { assertContentKept, findRun } from "./run-store";
import { findRunAndState, maySeeExactly, runViewSchema, viewRun, type RunState } from "./run-view";

const UNSETTLED: readonly RunState[] = ["held", "running", "applying"];

async function untilSettled(call: Call<unknown>, id: string, seconds: number): Promise<void> {
  const { services, agents } = call;
  await longPoll(call, {
    intentId: (await findRun(services.db, agents, id)).intentId,
    seconds,
    look: () => findRunAndState(services.db, agents, id),
    isSettled: ({ state }) => !UNSETTLED.includes(state),
  });
}

/** With `wait`, answers once it is no longer held, running or being applied. */
export const getSandboxRun = query({
  permission: "intent:read",
  input: z.object({
    id: identifierSchema,
    wait: z.coerce.number().min(0).max(LIMITS.waitSeconds).default(0),
  }),
  output: runViewSchema,
  async read(call) {
    const { id, wait } = call.input;
    if (wait > 0) await untilSettled(call, id, wait);
    return viewRun(call, id);
  },
});

export const getSandboxDiff = query({
  permission: "change:read",
  input: z.object({ id: identifierSchema, index: z.coerce.number().int().min(0) }),
  output: diffSchema,
  async read(call) {
    const { services, agents, input } = call;
    const run = await findRun(services.db, agents, input.id);
    const change = run.changes()[input.index];
    if (!change) throw notFound("change");
    assertContentKept(run);
    if (run.outcome.readSecret && !(await maySeeExactly(call, run))) return { kind: "secret" } as const;
    return diffForPeople(services, run.site, change);
  },
});
