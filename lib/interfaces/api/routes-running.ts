import type { Route } from "./routes-shape";

export const RUNNING_ROUTES: readonly Route[] = [];
