export const WORK_LIMITS = {
  /** Runs of the CLI for one handoff, while its answer will not do. */
  triesPerHandoff: 2,
  /** The end of its standard output, in which the answer is looked for. */
  answerChars: 8_000_000,
  /** The end of what it printed, for the run's record and for its second try. */
  keptOutputChars: 20_000,
} as const;
