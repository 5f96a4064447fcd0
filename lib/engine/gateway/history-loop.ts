import { z } from "zod";
import { findLoop, findLoopAhead, isBlocked, type BlockedAt, type Loop } from "../loops/find-loop";
import { EMPTY_TRAIL, follow, trailSchema, type Trail } from "../loops/trail";
import type { ToolTurn, Turn } from "./history";
import { GATEWAY_LIMITS } from "./limits";
import { callOf, contentOf, hasFailed, resultOf } from "./steps";

export type Digest = (text: string) => string;

/** Where a conversation stands whose history the provider holds, so that its next request has only what is new. */
export const chainSchema = z.object({
  trail: trailSchema,
  said: z.string().optional(),
  /** The calls of the last answer, whose results will come without them. */
  calls: z.array(z.object({ id: z.string(), name: z.string(), call: z.string() })),
  /** The size of the history, which is billed again as input. */
  tokens: z.number(),
});
export type Chain = z.infer<typeof chainSchema>;

/** A place in a history: its last call, and how many turns led up to it. */
export const markSchema = z.object({ digest: z.string(), turns: z.number() });
export type Mark = z.infer<typeof markSchema>;

export interface HistoryLoop {
  loop: Loop;
  turn: ToolTurn;
  name: string;
  mark: Mark;
}

export interface HistoryReading {
  trail: Trail;
  said: string | undefined;
  found: HistoryLoop | undefined;
}

export interface HistoryOptions {
  chain: Chain | undefined;
  /** What came up to one of these places has been forgiven. */
  lifted: readonly Mark[];
  blockedAt: BlockedAt;
  digest: Digest;
  /** The trail will be kept, and so must hold digests. Otherwise the texts themselves are compared, which is quicker. */
  kept: boolean;
}

const markOf = (turn: Turn | undefined, digest: Digest): string | undefined =>
  turn?.kind === "tool" ? digest(`${turn.id} ${callOf(turn)}`) : undefined;

/** A client may have dropped old turns since, and then the call is looked for further up. */
function turnsForgiven(history: readonly Turn[], { lifted, digest }: HistoryOptions): number {
  if (lifted.length === 0) return 0;
  const from = Math.max(0, history.length - GATEWAY_LIMITS.historyTurns);
  const marks = history.slice(from).map((turn) => markOf(turn, digest));
  const places = lifted.map((mark) => marks.lastIndexOf(mark.digest, Math.max(0, mark.turns - 1 - from)));
  const last = Math.max(...places);
  return last < 0 ? 0 : from + last + 1;
}

function repeatsAmong(calls: readonly string[]): Set<string> {
  const [seen, again] = [new Set<string>(), new Set<string>()];
  for (const call of calls) (seen.has(call) ? again : seen).add(call);
  return again;
}

/**
 * Finds the loop that a history ends in. Each request is read afresh, so history that is sent again counts once.
 * New words from the user end a cycle, but the same words again, as from a harness that says "continue", do not.
 * They also end the count of a failure that has been got past.
 */
export function readHistoryLoop(history: readonly Turn[], options: HistoryOptions): HistoryReading {
  const { chain, blockedAt, digest } = options;
  const isCarried = options.kept || chain !== undefined;
  const compared: Digest = isCarried ? digest : (text) => text;
  const forgiven = turnsForgiven(history, options);
  let trail = (forgiven === 0 && chain?.trail) || EMPTY_TRAIL;
  let said = chain?.said;
  let latest: { turn: ToolTurn; name: string; call: string; result: string; ok: boolean }[] = [];

  const turns = history.slice(Math.max(forgiven, history.length - GATEWAY_LIMITS.historyTurns));
  const calls = turns.map((turn) => (turn.kind === "tool" ? callOf(turn) : ""));
  // Results are most of a request, and a call that is made only once is in no loop, whatever it gave.
  const repeated = isCarried ? undefined : repeatsAmong(calls);

  for (const [index, turn] of turns.entries()) {
    if (turn.kind === "said") {
      const words = compared(contentOf(turn.content));
      if (words === said) continue;
      [said, latest] = [words, []];
      trail = { ...EMPTY_TRAIL, failures: trail.failures.filter((failure) => failure.latest) };
    } else if (turn.output !== undefined) {
      const earlier = turn.name === undefined ? chain?.calls.find(({ id }) => id === turn.id) : undefined;
      const name = turn.name ?? earlier?.name;
      const call = earlier?.call ?? compared(calls[index] ?? "");
      const result = repeated?.has(call) === false ? "" : resultOf(turn);
      const ok = !hasFailed(turn, result);
      if (latest[0]?.turn.round !== turn.round) latest = [];
      // The model made these together, and so had not seen the first one's result.
      if (latest.some((step) => step.call === call && step.result === result)) continue;
      // The result of a call that nobody knows equals no other.
      trail = follow(trail, { call, result: name === undefined ? undefined : compared(result), ok });
      latest.push({ turn, name: name ?? "", call, result, ok });
    }
  }

  const last = latest.at(-1);
  if (!last) return { trail, said, found: undefined };
  const loops = latest.flatMap((step) => {
    if (step !== last && step.ok) return [];
    const loop = step === last ? findLoop(trail, blockedAt) : findLoopAhead(trail, step.call, blockedAt);
    return loop && (step === last || loop.kind === "failure")
      ? [{ loop, turn: step.turn, name: step.name }]
      : [];
  });
  const gravest = loops.find(({ loop }) => isBlocked(loop, blockedAt)) ?? loops.at(-1);
  const found = gravest && {
    ...gravest,
    mark: { digest: markOf(last.turn, digest) ?? "", turns: history.lastIndexOf(last.turn) + 1 },
  };
  return { trail, said, found };
}
