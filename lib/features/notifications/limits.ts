/** `docs/limits.md` lists these, and a test keeps the two in step. */
export const NOTIFICATION_LIMITS = {
  channels: 200,
  deliveryAttempts: 8,
  firstRetrySeconds: 5,
  longestRetrySeconds: 3600,
  webhookSeconds: 10,
  mailSeconds: 30,
  messageFieldChars: 500,
  failureWarningHours: 72,
  deliveryDays: 30,
} as const;
