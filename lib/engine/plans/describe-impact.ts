// Apart from the schemas, since the panel's pages must not load zod: it tries `eval`, which their policy forbids.

type Counted = Record<"steps" | "actions" | "unsandboxed", number> & { counts: { asks: number } };

/** Completes "It …". */
export function describeImpact({ steps, actions, unsandboxed, counts }: Counted): string {
  const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
  const parts = [
    ...(counts.asks > 0 ? [`${counts.asks} ${counts.asks === 1 ? "needs" : "need"} approval`] : []),
    ...(unsandboxed > 0 ? [`${unsandboxed} ${unsandboxed === 1 ? "runs" : "run"} outside the sandbox`] : []),
  ];
  const ofWhich = parts.length > 0 ? `, of which ${parts.join(" and ")}` : "";
  return `has ${count(steps, "step")} with ${count(actions, "action")}${ofWhich}`;
}
