import { create, get, patch, post, type Route } from "./routes-shape";

export const CHECK_ROUTES: readonly Route[] = [
  get("/intents/:id/variables", "listVariables", "Read an intent's saved variables"),
  post("/intents/:id/variables", "saveVariable", "Save a variable"),
  post("/intents/:id/variables/remove", "removeVariable", "Remove a variable"),

  create("/workspaces", "createWorkspace", "Register a folder, with its default checks"),
  get("/workspaces", "listWorkspaces", "List registered folders"),
  get("/workspaces/:id", "getWorkspace", "Read a folder's settings"),
  patch("/workspaces/:id", "updateWorkspace", "Replace a folder's default checks"),
  post("/workspaces/:id/delete", "deleteWorkspace", "Forget a folder's settings"),
  create("/workspaces/:id/databases", "addDatabase", "Register a PostgreSQL database for rollback"),
  post("/workspaces/:id/databases/:databaseId/delete", "removeDatabase", "Forget a registered database"),
];
