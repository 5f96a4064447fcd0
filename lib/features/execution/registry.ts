import type { Job } from "../use-case/job";

export const RUNNING_USE_CASES = {} as const;

export const RUNNING_JOBS: readonly Job[] = [];
