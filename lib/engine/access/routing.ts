/** The usual time leaves others half of the ten minutes for which a hook holds a call. */
export const ESCALATION_SECONDS = {
  usualEscalation: 300,
  soonestEscalation: 30,
  latestEscalation: 86_400,
} as const;

/** Never past the middle of the approval's life, so that those who hear of it then can still answer. */
export function secondsToEscalation(teamSeconds: number | undefined, secondsToExpiry: number): number {
  return Math.min(teamSeconds ?? ESCALATION_SECONDS.usualEscalation, secondsToExpiry / 2);
}
