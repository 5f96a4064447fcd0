/** `docs/limits.md` lists these, and a test keeps the two in step. */
export const PLAN_LIMITS = {
  stepsPerPlan: 5000,
  actionsPerStep: 200,
  actionsPerPlan: 20_000,
  resourcesPerStep: 1000,
  stepIdChars: 100,
  findingsPerAnswer: 100,
  /** Braces in an answer's text that open no JSON. */
  falseStarts: 200,
  /** Kept with one plan. */
  findingsPerPlan: 1000,
  /** How long a lease outlasts the longest that its holder's next action may take. */
  leaseGraceSeconds: 60,
  longestBackoffSeconds: 300,
  /** Of a failed action's output, in a finding. */
  findingOutputChars: 2000,
  /** Of all the diffs in a verifier's brief. */
  briefDiffChars: 400_000,
  /** How far back another conversation's change of the same path is worth a warning. */
  overlapMinutes: 30,
} as const;
