import { z } from "zod";
import type { JobKind } from "../use-case/job";

const byId = z.object({ id: z.string() });

/** One at a time, as each keeps a core busy. */
export const RUN_BACK_TEST: JobKind<{ id: string }> = { name: "run-back-test", payload: byId, atOnce: 1 };
export const RUN_SCAN: JobKind<{ id: string }> = { name: "run-scan", payload: byId, atOnce: 1 };

export const SUGGEST_GRANT: JobKind<{ approvalId: string }> = {
  name: "suggest-grant",
  payload: z.object({ approvalId: z.string() }),
  atOnce: 1,
};
