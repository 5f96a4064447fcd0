export const PLAN_COMMAND_LIMITS = {
  /** Of a saved seal, which holds every step and every changed path. */
  sealChars: 200_000_000,
  publicKeyChars: 100_000,
} as const;
