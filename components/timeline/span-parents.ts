import type { Step } from "@/lib/features/replay/steps";

/** Deeper spans are indented no further. */
export const MAX_INDENT = 6;

/** Steps stay in order of time, so indentation can suggest the wrong parent. Gives the spans for which it would. */
export function parentsToName(steps: readonly Step[]): Set<string> {
  const misleading = new Set<string>();
  const above: { key: string; depth: number }[] = [];
  for (const step of steps) {
    if (step.kind !== "span") continue;
    const depth = Math.min(step.depth, MAX_INDENT);
    while ((above.at(-1)?.depth ?? -1) >= depth) above.pop();
    if (step.parent && above.at(-1)?.key !== step.parent.key) misleading.add(step.key);
    above.push({ key: step.key, depth });
  }
  return misleading;
}
