/** The rounds of the same piece of work as one plan, among all of an intent's, oldest first. Each piece starts at 1. */
export function roundsOf<Plan extends { id: string; round: number }>(
  plans: readonly Plan[],
  id: string,
): Plan[] {
  const pieces: Plan[][] = [];
  for (const plan of plans) {
    if (plan.round === 1) pieces.push([]);
    pieces.at(-1)?.push(plan);
  }
  return pieces.find((piece) => piece.some((plan) => plan.id === id)) ?? [];
}
