export const HANDOFF_RUN_LIMITS = {
  /** How long a step whose handoff has closed waits for its run to stop and report, before it is undone or held. */
  runStopSeconds: 20,
  reportedMounts: 2000,
} as const;
