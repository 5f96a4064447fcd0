import type { Job } from "../use-case/job";
import { applyRun } from "./apply-run";
import { closeRun } from "./close-run";
import { exportSandboxRun } from "./export-patch";
import { getSandboxDiff, getSandboxRun } from "./read-runs";
import { startSandboxRun } from "./start-run";

export const COPY_USE_CASES = { startSandboxRun, getSandboxRun, getSandboxDiff, exportSandboxRun } as const;

export const COPY_JOBS: readonly Job[] = [applyRun, closeRun];
