export const MODEL_COMMAND_LIMITS = {
  /** How long a command waits, unless `--wait` says otherwise. The work goes on at the server. */
  backTestWaitSeconds: 10,
  scanWaitSeconds: 300,
  longestWaitSeconds: 3600,
  /** The versions among which `pull` looks for a file's text, before it takes that for unsaved edits. */
  pullComparedVersions: 50,
} as const;
