import { diffArrays } from "diff";
import { REPLAY_LIMITS } from "./limits";

/** `call` is equal for two steps that do the same, and `outcome` for two that went the same way. */
export interface Comparable {
  call: string;
  outcome: string;
}

export const DIFFERENCES = ["same", "outcome", "call", "only_left", "only_right"] as const;

export interface Pair<Step> {
  difference: (typeof DIFFERENCES)[number];
  left?: Step | undefined;
  right?: Step | undefined;
}

function pair<Step extends Comparable>(left: Step | undefined, right: Step | undefined): Pair<Step> {
  if (!left || !right) return { difference: left ? "only_left" : "only_right", left, right };
  const difference = left.call !== right.call ? "call" : left.outcome !== right.outcome ? "outcome" : "same";
  return { difference, left, right };
}

/** Every step of both runs, once and in order. The first pair that is not `same` is where they first part. */
export function align<Step extends Comparable>(left: readonly Step[], right: readonly Step[]): Pair<Step>[] {
  const pairs: Pair<Step>[] = [];
  let [nextLeft, nextRight] = [0, 0];
  function take(fromLeft: number, fromRight: number): void {
    for (let index = 0; index < Math.max(fromLeft, fromRight); index++)
      pairs.push(
        pair(
          index < fromLeft ? left[nextLeft++] : undefined,
          index < fromRight ? right[nextRight++] : undefined,
        ),
      );
  }

  const callsOf = (steps: readonly Step[]): string[] => steps.map(({ call }) => call);
  const parts = diffArrays(callsOf(left), callsOf(right), { maxEditLength: REPLAY_LIMITS.alignedEdits });
  let [removed, added] = [0, 0];
  for (const part of parts ?? []) {
    if (part.removed) removed += part.count;
    else if (part.added) added += part.count;
    else {
      take(removed, added);
      take(part.count, part.count);
      [removed, added] = [0, 0];
    }
  }
  take(left.length - nextLeft, right.length - nextRight);
  return pairs;
}
