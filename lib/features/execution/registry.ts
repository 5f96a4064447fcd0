import type { Job } from "../use-case/job";
import { getMonitor } from "./get-monitor";

export const RUNNING_USE_CASES = { getMonitor } as const;

export const RUNNING_JOBS: readonly Job[] = [];
