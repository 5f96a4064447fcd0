import type { Job } from "../use-case/job";
import { attestInvariant } from "./attest-invariant";
import { getBackTest, startBackTest } from "./back-tests/back-tests";
import { runBackTest } from "./back-tests/run-back-test";
import { proposeChange } from "./changes/propose-change";
import { getChange, listChanges } from "./changes/read-changes";
import { suggestGrant } from "./changes/suggest-grant";
import { withdrawChange } from "./changes/withdraw-change";
import { getWorldModel } from "./get-world-model";
import { getMemoryHealth } from "./health/get-memory-health";
import { getInvariant, getOutline, getRules, getSessionRules } from "./read-invariants";
import { compareVersions, listVersions } from "./read-versions";
import { runScan } from "./scans/run-scan";
import { getScan, listScans, startScan } from "./scans/scans";
import { getSnapshot, listSnapshots, testSnapshot } from "./snapshots/snapshots";
import { getModelSync } from "./sync/get-model-sync";
import { mirrorVersions } from "./sync/mirror-versions";
import { checkDraft, editDraft, rebaseDraft, tryAction } from "./work-on-drafts";

export const WORLD_MODEL_USE_CASES = {
  getWorldModel,
  getOutline,
  getInvariant,
  attestInvariant,
  getRules,
  getSessionRules,
  listVersions,
  compareVersions,
  checkDraft,
  editDraft,
  rebaseDraft,
  tryAction,
  startBackTest,
  getBackTest,
  proposeChange,
  listChanges,
  getChange,
  withdrawChange,
  listSnapshots,
  getSnapshot,
  testSnapshot,
  startScan,
  listScans,
  getScan,
  getMemoryHealth,
  getModelSync,
} as const;

export const WORLD_MODEL_JOBS: readonly Job[] = [runBackTest, runScan, suggestGrant, mirrorVersions];
