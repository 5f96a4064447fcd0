import { z } from "zod";

export const LONGEST_CYCLE = 5;
/** Past this many different failures, the one that was seen longest ago is forgotten. */
export const FAILURES_KEPT = 200;

/** A finished call. Both members are digests, equal for what counts as the same. */
export interface Step {
  call: string;
  /** Undefined where nobody knows it, which is never taken for an unchanged one. */
  result: string | undefined;
  ok: boolean;
}

const seenSchema = z.object({ call: z.string(), result: z.string().optional() });

/** All that the detector remembers of a run of calls. It is stored, and its size is bounded. */
export const trailSchema = z.object({
  /** Newest first. */
  recent: z.array(seenSchema),
  /** For each length of cycle, how many calls in a row have equalled the one that far back. */
  echoes: z.array(z.number()),
  /** Newest first. `latest`: the call has had no other result since. */
  failures: z.array(seenSchema.extend({ times: z.number(), latest: z.boolean() })),
});
export type Trail = z.infer<typeof trailSchema>;

export const EMPTY_TRAIL: Trail = { recent: [], echoes: [], failures: [] };

function failuresAfter(failures: Trail["failures"], { call, result, ok }: Step): Trail["failures"] {
  if (ok && !failures.some((failure) => failure.call === call)) return failures;
  const same = ok
    ? undefined
    : failures.find((failure) => failure.call === call && failure.result === result);
  const others = failures
    .filter((failure) => failure !== same)
    .map((failure) => (failure.call === call ? { ...failure, latest: false } : failure));
  if (ok || result === undefined) return others;
  return [{ call, result, times: (same?.times ?? 0) + 1, latest: true }, ...others].slice(0, FAILURES_KEPT);
}

export function follow({ recent, echoes, failures }: Trail, step: Step): Trail {
  const { call, result } = step;
  return {
    recent: [{ call, result }, ...recent].slice(0, LONGEST_CYCLE),
    echoes: recent.map((earlier, back) =>
      result !== undefined && earlier.call === call && earlier.result === result
        ? (echoes[back] ?? 0) + 1
        : 0,
    ),
    failures: failuresAfter(failures, step),
  };
}
