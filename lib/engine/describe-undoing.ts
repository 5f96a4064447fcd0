/** Answers "Can it be undone?" for a held action. */
export function describeUndoing({
  reversible,
  rollsBack,
}: {
  reversible: boolean;
  rollsBack?: boolean | undefined;
}): string {
  if (!reversible) return "No. Treat it as permanent.";
  if (rollsBack === undefined) return "Probably. Nothing in it is known to be permanent.";
  return rollsBack
    ? "Yes. A rollback takes back all that it is known to change."
    : "Not by a rollback. Someone would have to reverse it by hand.";
}
