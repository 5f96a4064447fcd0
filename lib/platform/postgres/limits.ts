export const POSTGRES_LIMITS = {
  /** A dump is held in memory. */
  dumpBytes: 256 * 1024 * 1024,
  /** For one run of `pg_dump` or `psql`. */
  programSeconds: 300,
  /** For the server to accept a connection. */
  connectSeconds: 10,
  /** For a lock that another session holds. */
  lockSeconds: 10,
} as const;

export type PostgresLimits = Record<keyof typeof POSTGRES_LIMITS, number>;
