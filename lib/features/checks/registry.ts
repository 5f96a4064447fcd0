import type { Job } from "../use-case/job";

export const CHECK_USE_CASES = {} as const;

export const CHECK_JOBS: readonly Job[] = [];
