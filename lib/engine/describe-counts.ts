/** How many paths were added, changed and deleted: `2 added, 1 deleted`. */
export function describeCounts(counts: { added: number; changed: number; deleted: number }): string {
  return (["added", "changed", "deleted"] as const)
    .flatMap((kind) => (counts[kind] > 0 ? `${counts[kind]} ${kind}` : []))
    .join(", ");
}
