/** The new value of a column that holds since when a setting is on. With nothing wanted, the setting stays. */
export function switchedSince(since: Date | null, wanted: boolean | undefined, now: Date): Date | null {
  if (wanted === undefined) return since;
  return wanted ? (since ?? now) : null;
}
