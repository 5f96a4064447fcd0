import { z } from "zod";
import type { Trail } from "./trail";

export const FLAGGED_AT = { cycle: 3, failure: 5 } as const;

export const loopSchema = z.object({
  kind: z.enum(["cycle", "failure"]),
  /** How many calls the cycle has. A failure is of one. */
  length: z.number(),
  /** How often the whole cycle has been gone through, or the call has failed. */
  times: z.number(),
});
export type Loop = z.infer<typeof loopSchema>;

/** From how many `times` on a loop is blocked. 0 is never. */
export type BlockedAt = Readonly<Record<Loop["kind"], number>>;

export const isBlocked = ({ kind, times }: Loop, blockedAt: BlockedAt): boolean =>
  blockedAt[kind] > 0 && times >= blockedAt[kind];

function loopsOf(trail: Trail, call: string | undefined, isPart: (length: number) => boolean): Loop[] {
  const cycles = trail.echoes.map((echoes, back): Loop => {
    const length = back + 1;
    return { kind: "cycle", length, times: isPart(length) ? Math.floor(echoes / length) + 1 : 0 };
  });
  const failure = trail.failures.find((each) => each.call === call && each.latest);
  return [...cycles, { kind: "failure" as const, length: 1, times: failure?.times ?? 0 }].filter(
    ({ kind, times }) => times >= FLAGGED_AT[kind],
  );
}

function gravest(loops: Loop[], blockedAt: BlockedAt | undefined): Loop | undefined {
  return (blockedAt && loops.find((loop) => isBlocked(loop, blockedAt))) ?? loops[0];
}

/** The loop that the latest call is part of. Of several, one that is blocked comes first, and then the shortest. */
export function findLoop(trail: Trail, blockedAt?: BlockedAt): Loop | undefined {
  return gravest(
    loopsOf(trail, trail.recent[0]?.call, () => true),
    blockedAt,
  );
}

/** The loop that this call would carry on, were its result the same again. */
export function findLoopAhead(trail: Trail, call: string, blockedAt?: BlockedAt): Loop | undefined {
  return gravest(
    loopsOf(trail, call, (length) => trail.recent[length - 1]?.call === call),
    blockedAt,
  );
}

/** One sentence for the agent. `what` is a noun phrase for the call, or for one of the cycle's. */
export function describeLoop({ kind, length, times }: Loop, what: string): string {
  if (kind === "failure") return `${what} has failed ${times} times with the same result.`;
  return length === 1
    ? `${what} has been made ${times} times in a row with the same result.`
    : `${what} is part of a cycle of ${length} calls that has gone round ${times} times with the same results.`;
}

export const WAY_OUT = "Doing it again will change nothing. Try another approach, or stop and tell the user.";
