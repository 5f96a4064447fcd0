// Whole requests that are sent again and again, as by a program that never adds the answer to its history.
import { z } from "zod";
import { findLoopAhead, type BlockedAt, type Loop } from "../loops/find-loop";
import { EMPTY_TRAIL, follow, LONGEST_CYCLE, trailSchema } from "../loops/trail";
import { GATEWAY_LIMITS } from "./limits";

export const repeatsSchema = z.object({ trail: trailSchema, answers: z.number(), at: z.number() });
export type Repeats = z.infer<typeof repeatsSchema>;

export const noRepeats = (): Repeats => ({ trail: EMPTY_TRAIL, answers: 0, at: 0 });

/** The same request now and then, as from a schedule, is no loop. */
export function findRepeat(
  repeats: Repeats,
  request: string,
  now: number,
  blockedAt: BlockedAt,
): Loop | undefined {
  if (now - repeats.at > GATEWAY_LIMITS.repeatSeconds * 1000) repeats.trail = EMPTY_TRAIL;
  repeats.at = now;
  return findLoopAhead(repeats.trail, request, blockedAt);
}

/** Clients are meant to send again after these, and after no answer at all. */
const invitesRetry = (status: number): boolean => [408, 409, 429].includes(status) || status >= 500;

/**
 * A model seldom words an answer the same way twice, so only its status counts as the result. `answersBefore` is
 * `answers` as it stood when the request was admitted: copies that were under way together count once.
 */
export function noteAnswer(
  repeats: Repeats,
  answer: { request: string; status: number; answersBefore: number; now: number },
): void {
  const { request, status, answersBefore, now } = answer;
  const meanwhile = repeats.trail.recent.slice(0, repeats.answers - answersBefore);
  if (invitesRetry(status) || meanwhile.some(({ call }) => call === request)) return;
  const trail = follow(repeats.trail, { call: request, result: String(status), ok: status < 400 });
  repeats.trail = { ...trail, failures: trail.failures.slice(0, LONGEST_CYCLE) };
  repeats.answers++;
  repeats.at = now;
}
