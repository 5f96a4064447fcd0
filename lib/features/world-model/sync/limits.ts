export const SYNC_LIMITS = {
  /** Between two looks at the watched file. It is read once two in a row find it the same. */
  watchedFileMilliseconds: 500,
  /** After a failure of Remit's own, such as a busy database. */
  reloadRetrySeconds: 30,
  /** For one call of git. */
  gitSeconds: 30,
  gitOutputBytes: 67_108_864,
} as const;
