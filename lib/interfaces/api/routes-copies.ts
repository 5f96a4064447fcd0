import type { Route } from "./routes-shape";

export const COPY_ROUTES: readonly Route[] = [];
