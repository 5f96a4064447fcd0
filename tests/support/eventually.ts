import { vi } from "vitest";

/** Runs `check` until it stops throwing, and gives what it returned. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 15 });
