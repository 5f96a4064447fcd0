/** `docs/limits.md` lists these, and a test keeps the two in step. */
export const ENDPOINT_LIMITS = {
  peerSeconds: 30,
  peerAnswerBytes: 16 * 1024 * 1024,
  longestPollSeconds: 10,
  /** How often an agent is told what is wrong with its answer. */
  corrections: 2,
  usualModelSeconds: 120,
  /** Node's `fetch` waits no longer for an answer to begin. */
  longestModelSeconds: 300,
  modelTurns: 30,
  callsPerTurn: 16,
  toolOutputChars: 50_000,
  taskWaitSeconds: 120,
  listedTasks: 1000,
} as const;
