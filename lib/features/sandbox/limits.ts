const MIB = 2 ** 20;

export const COPY_LIMITS = {
  /** Files, links and folders in a workspace that is copied, ignored ones included. */
  copiedEntries: 2_000_000,
  /** Bytes in a workspace that is copied. */
  copiedBytes: 20 * 1024 * MIB,
  /** Bytes that a copy leaves free on the data folder's disk. */
  spareBytes: 256 * MIB,
  /** Changes of one run that can be reviewed. */
  reviewedChanges: 20_000,
  /** Paths named as left out of a copy. The rest are counted. */
  skippedNamed: 100,
  /** Days for which a review stays open, unless checkpoints are kept for less. */
  reviewDays: 7,
  /** Bytes of content, before and after, in one exported patch. */
  patchBytes: 64 * MIB,
} as const;
