import { compareRuns } from "./compare-runs";
import { exportRun } from "./export-run";
import { getStepDiff, getStepState } from "./get-step-state";
import { deleteRun, importRun } from "./import-run";
import { judgeRun } from "./judge-run";
import { listSteps } from "./list-steps";
import { getRun, listRuns } from "./read-runs";
import { getArtifact, getSpan } from "./read-spans";
import { reportSpans } from "./report-spans";

export const REPLAY_USE_CASES = {
  reportSpans,
  listRuns,
  getRun,
  listSteps,
  getSpan,
  getArtifact,
  getStepState,
  getStepDiff,
  compareRuns,
  judgeRun,
  exportRun,
  importRun,
  deleteRun,
} as const;
