import type { Route } from "./routes-shape";

export const CHECK_ROUTES: readonly Route[] = [];
