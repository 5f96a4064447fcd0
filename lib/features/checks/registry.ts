import type { Job } from "../use-case/job";
import { listVariables } from "../variables/read-variables";
import { removeVariable, saveVariable } from "../variables/set-variable";
import { addDatabase, removeDatabase } from "../workspaces/manage-databases";
import { createWorkspace, deleteWorkspace, updateWorkspace } from "../workspaces/manage-workspaces";
import { getWorkspace, listWorkspaces } from "../workspaces/read-workspaces";
import { runChecks } from "./run-checks";

export const CHECK_USE_CASES = {
  listVariables,
  saveVariable,
  removeVariable,
  createWorkspace,
  listWorkspaces,
  getWorkspace,
  updateWorkspace,
  deleteWorkspace,
  addDatabase,
  removeDatabase,
} as const;

export const CHECK_JOBS: readonly Job[] = [runChecks];
