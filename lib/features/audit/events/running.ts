import type { Sentences } from "./event-shape";

export const RUNNING_EVENTS = {} as const;

export const RUNNING_SENTENCES: Sentences<typeof RUNNING_EVENTS> = {};
