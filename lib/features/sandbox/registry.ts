import type { Job } from "../use-case/job";

export const COPY_USE_CASES = {} as const;

export const COPY_JOBS: readonly Job[] = [];
