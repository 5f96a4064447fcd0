const MIB = 2 ** 20;

/** `docs/limits.md` lists these, and a test keeps the two in step. */
export const REPLAY_LIMITS = {
  /** An OTLP request or an imported file, also once it is decompressed. */
  traceBytes: 64 * MIB,
  /** Values in such a request, or in a line of such a file. */
  traceParts: 2_000_000,
  spansPerRequest: 10_000,
  spansPerRun: 100_000,
  /** Of each kind: attributes, events and links. */
  itemsPerSpan: 1000,
  attributeDepth: 20,
  /** A longer text is cut. */
  attributeChars: 32_000,
  /** As it would be stored, after cutting. */
  spanChars: 2_000_000,
  artifactBytes: 4 * MIB,
  /** How long after an intent has ended a span of its session may begin, and still join it. */
  joinSeconds: 300,
  /** How far the clocks of a span and of the gateway may differ, for both to be one model call. */
  twinSeconds: 60,
  stepsPerWindow: 500,
  filesPerStep: 1000,
  /** Past this many steps that only one of two runs has, the rest are paired in order. */
  alignedEdits: 2000,
  rejudgedListed: 1000,
} as const;
