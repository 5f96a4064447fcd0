/** The `channelId` of an intent that came as an A2A task. One that brought its plan is completed by that plan's seal. */
export const TASK_CHANNELS = { request: "a2a", plan: "a2a:plan" } as const;
