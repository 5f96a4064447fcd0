import { create, get, post, type Route } from "./route";

export const RUNBOOK_ROUTES: readonly Route[] = [
  get("/runbooks", "listRunbooks", "List the runbooks, by name"),
  create("/runbooks", "saveRunbook", "Add or replace a runbook of your own"),
  get("/runbooks/:name", "getRunbook", "Read a runbook, with its parameters and tools"),
  post("/runbooks/:name/delete", "deleteRunbook", "Delete a runbook of your own"),
  post("/runbooks/:name/preview", "previewRunbook", "See what a runbook would run with these values"),
  create("/runbooks/:name/runs", "runRunbook", "Have a runbook's plan judged and run"),
  get(
    "/plans/:id/report",
    "getRunbookReport",
    "Read what a runbook's run printed and proposed, or wait for that",
  ),
];
