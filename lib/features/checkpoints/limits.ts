export const CHECKPOINT_LIMITS = {
  /** For a checkpoint, which only a workspace's first takes long. A hook has less time than other callers. */
  checkpointSeconds: 120,
  hookCheckpointSeconds: 7,
  /** How long an action with no result is taken to be still running, when changes are attributed. */
  unreportedMinutes: 10,
  /** In one answer. A rollback still covers them all. */
  listedChanges: 5000,
  /** Past this, a rollback's answer says that it is still running. */
  rollbackWaitSeconds: 120,
} as const;
