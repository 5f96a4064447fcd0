/** `docs/limits.md` lists these, and a test keeps the two in step. */
export const NOTIFICATION_LIMITS = {
  channels: 200,
  deliveryAttempts: 8,
  firstRetrySeconds: 5,
  longestRetrySeconds: 3600,
  webhookSeconds: 10,
  mailSeconds: 30,
  /** All of a message's values must fit the 3,000 characters of one Slack block. */
  messageFieldChars: 400,
  failureWarningHours: 72,
  deliveryDays: 30,
} as const;
