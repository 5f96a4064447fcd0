import type { Job } from "../use-case/job";
import { concludeRunbook } from "./conclude-runbook";
import { endRun } from "./end-run";
import { deleteRunbook, saveRunbook } from "./manage-runbooks";
import { getRunbookReport } from "./read-report";
import { getRunbook, listRunbooks } from "./read-runbooks";
import { previewRunbook, runRunbook } from "./run-runbook";

export const RUNBOOK_USE_CASES = {
  listRunbooks,
  getRunbook,
  saveRunbook,
  deleteRunbook,
  previewRunbook,
  runRunbook,
  getRunbookReport,
} as const;

export const RUNBOOK_JOBS: readonly Job[] = [concludeRunbook, endRun];
