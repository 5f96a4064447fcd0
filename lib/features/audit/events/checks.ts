import type { Sentences } from "./event-shape";

export const CHECK_EVENTS = {} as const;

export const CHECK_SENTENCES: Sentences<typeof CHECK_EVENTS> = {};
