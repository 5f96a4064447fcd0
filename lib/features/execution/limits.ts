export const MONITOR_LIMITS = {
  /** How long a running command's output is gathered before it is stored. */
  chunkMilliseconds: 250,
  /** Characters after which a chunk ends at its next line. */
  chunkChars: 32_768,
  /** Chunks in one answer. */
  chunksPerAnswer: 64,
} as const;
