import type { Job } from "../use-case/job";
import { getMonitor } from "./get-monitor";
import { getSandbox } from "./get-sandbox";

export const RUNNING_USE_CASES = { getMonitor, getSandbox } as const;

export const RUNNING_JOBS: readonly Job[] = [];
