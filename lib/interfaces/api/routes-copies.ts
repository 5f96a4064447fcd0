import { create, get, post, type Route } from "./routes-shape";

export const COPY_ROUTES: readonly Route[] = [
  create("/intents/:id/sandbox-runs", "startSandboxRun", "Run a command on a copy of the workspace"),
  get("/sandbox-runs/:id", "getSandboxRun", "Read a sandbox run, and where each of its changes stands"),
  get("/sandbox-runs/:id/changes/:index", "getSandboxDiff", "Read the diff of one change of a sandbox run"),
  post("/sandbox-runs/:id/export", "exportSandboxRun", "Export a sandbox run's changes as a patch"),
];
