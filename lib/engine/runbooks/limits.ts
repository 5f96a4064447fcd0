/** `docs/limits.md` lists these, and a test keeps the two in step. */
export const RUNBOOK_LIMITS = {
  runbookChars: 200_000,
  ownRunbooks: 500,
  runbookNameChars: 64,
  /** Of each kind: parameters, tools, functions, fixes, steps, and a command's arguments. */
  runbookItems: 200,
  parameterChars: 4096,
  fixesPerRun: 20,
  /** Of one command's output, in a run's report. */
  reportOutputChars: 100_000,
  /** How long an intent that a run opened may have no plan, as after a crash. */
  planlessRunMinutes: 10,
} as const;
