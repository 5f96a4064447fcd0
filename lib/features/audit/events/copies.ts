import type { Sentences } from "./event-shape";

export const COPY_EVENTS = {} as const;

export const COPY_SENTENCES: Sentences<typeof COPY_EVENTS> = {};
