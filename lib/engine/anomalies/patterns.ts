import { z } from "zod";
import type { Effect } from "../effects/effect";
import { onlyReads } from "../policy/capability-traits";
import type { Finding } from "./kinds";

const PATTERNS = { silentBelow: 200, rareBelow: 0.002, remembered: 20_000 } as const;

/** How often an agent has gone from one kind of step to another. */
export const habitsSchema = z.object({ steps: z.number(), pairs: z.record(z.string(), z.number()) });
export type Habits = z.infer<typeof habitsSchema>;

export const newHabits = (): Habits => ({ steps: 0, pairs: {} });

function ranked(effect: Effect): [rank: number, step: string] {
  if (effect.kind === "capability") return onlyReads(effect.name) ? [0, "read"] : [5, effect.name];
  if (effect.kind === "network") return [4, `network ${effect.access}`];
  if (effect.kind === "unknown") return [2, "run"];
  return effect.access === "read" ? [0, "read"] : [effect.access === "delete" ? 3 : 1, effect.access];
}

/** An action's most telling effect. There are only some forty. */
export function stepOf(effects: readonly Effect[]): string {
  return effects.map(ranked).reduce((most, each) => (each[0] > most[0] ? each : most), [0, "read"])[1];
}

/** `unexpected`: the step has nothing in common with its intent's expected behaviour. */
export function followHabits(
  habits: Habits,
  { from, to, unexpected }: { from: string; to: string; unexpected: boolean },
): Finding | undefined {
  const { steps, pairs } = habits;
  const pair = `${from}, then ${to}`;
  const seen = pairs[pair] ?? 0;
  pairs[pair] = seen + 1;
  // Halving lets old habits fade.
  if (++habits.steps >= PATTERNS.remembered) {
    habits.steps >>= 1;
    for (const [name, count] of Object.entries(pairs)) pairs[name] = count >> 1;
  }
  if (!unexpected || steps < PATTERNS.silentBelow || seen >= steps * PATTERNS.rareBelow) return undefined;
  return {
    kind: "pattern_deviation",
    topic: pair,
    severity: "low",
    warrants: "halt",
    sentence: `The sequence “${pair}” is outside the intent's expected behaviour, and makes up ${seen} of this agent's last ${steps} steps.`,
  };
}
