import type { Step, Stretch } from "@/lib/features/replay/steps";

/** Shares of the track's width. */
export interface Bar {
  kind: Stretch["kind"] | "instant";
  left: number;
  width: number;
}

/** However long nothing ran, it takes up no more room than this. */
export const MAX_IDLE_MS = 500;

/** Lays steps on one axis on which running time is to scale and idle time, waiting included, is compressed. */
export function layOutBars(steps: readonly Pick<Step, "time" | "stretches">[]): Bar[][] {
  const startingAt = new Map<number, number>();
  const add = (time: number, count: number): unknown =>
    startingAt.set(time, (startingAt.get(time) ?? 0) + count);
  for (const step of steps) {
    add(step.time, 0);
    for (const { kind, from, to } of step.stretches) {
      add(from, kind === "running" ? 1 : 0);
      add(to, kind === "running" ? -1 : 0);
    }
  }

  const offsets = new Map<number, number>();
  let [length, running] = [0, 0];
  let previous: number | undefined;
  for (const [time, change] of [...startingAt].sort(([a], [b]) => a - b)) {
    const elapsed = time - (previous ?? time);
    length += running > 0 ? elapsed : Math.min(elapsed, MAX_IDLE_MS);
    offsets.set(time, length);
    running += change;
    previous = time;
  }

  const at = (time: number): number => (offsets.get(time) ?? 0) / (length || 1);
  return steps.map((step) => {
    const bars = step.stretches.map(({ kind, from, to }) => ({
      kind,
      left: at(from),
      width: at(to) - at(from),
    }));
    return bars.length > 0 ? bars : [{ kind: "instant", left: at(step.time), width: 0 }];
  });
}
