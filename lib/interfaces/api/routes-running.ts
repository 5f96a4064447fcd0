import { get, type Route } from "./routes-shape";

export const RUNNING_ROUTES: readonly Route[] = [
  get("/me/sandbox", "getSandbox", "What contains the commands that the server runs"),
  get("/actions/:id/monitor", "getMonitor", "Follow a running command's output, and read what it used"),
];
