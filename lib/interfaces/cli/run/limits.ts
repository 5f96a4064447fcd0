export const RUN_LIMITS = {
  /** How often `remit run` asks whether its intent has been approved, halted or ended. */
  watchMilliseconds: 500,
  /** How long the agent goes on while the server cannot say. */
  unheardSeconds: 60,
} as const;
