import { z } from "zod";
import { counted, event, type Sentences } from "./event-shape";

const id = z.string();
const count = z.number();

/** A run's id is its action's. */
export const COPY_EVENTS = {
  /** What a command changed in its copy. The list itself is outside the chain. */
  "sandbox.changed": event(
    { runId: id, approvalId: id, changes: count, barred: count },
    { changesHash: z.string() },
  ),
  "sandbox.applied": event({ runId: id, applied: count, conflicts: count, failed: count }, {}),
  "sandbox.exported": event({ runId: id, leftOut: count }, { patchHash: z.string() }),
} as const;

const besides = (number: number, words: string): string => (number > 0 ? `; ${number} ${words}` : "");

export const COPY_SENTENCES: Sentences<typeof COPY_EVENTS> = {
  "sandbox.changed": ({ facts: { changes, barred } }) =>
    `The command made ${counted(changes, "change")} to its copy of the workspace${besides(barred, "may not be applied")}.`,
  "sandbox.applied": ({ facts: { applied, conflicts, failed } }, actor) =>
    `${actor} applied ${counted(applied, "change")} to the workspace${besides(conflicts, "had changed meanwhile and stayed")}${besides(failed, "failed")}.`,
  "sandbox.exported": (_, actor) => `${actor} exported a sandbox run's changes as a patch.`,
};
