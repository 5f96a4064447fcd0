const MIB = 1024 * 1024;

/** `docs/limits.md` lists them. */
export const GATEWAY_LIMITS = {
  modelRequestBytes: 64 * MIB,
  modelRequestDepth: 256,
  meteredBytes: 32 * MIB,
  keptContentChars: 4 * MIB,
  historyTurns: 400,
  repeatSeconds: 300,
  liftedLoops: 20,
  chainDays: 30,
  modelsPerDay: 50,
  reservationWaitSeconds: 120,
} as const;
