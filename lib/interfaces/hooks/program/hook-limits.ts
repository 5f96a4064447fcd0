export const HOOK_LIMITS = {
  /** For a person to decide a held call, unless `REMIT_HOLD_SECONDS` says otherwise. */
  holdSeconds: 600,
  /** For the server to answer. A prompt gets longer, as a language model may read it. */
  answerSeconds: 10,
  promptSeconds: 20,
  /** How long before the client's own timeout the hook answers. */
  marginSeconds: 5,
  /** How long a hold rides out a server that has gone away. */
  reconnectSeconds: 10,
  /** How long a prompt that could not be sent is kept for a conversation that does not come back. */
  unsentDays: 7,
  inputBytes: 67_108_864,
  /** Of a prompt, or of each text in a tool's result, what is sent to the server. */
  sentTextChars: 1_200_000,
} as const;
