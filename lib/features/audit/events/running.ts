import { z } from "zod";
import { counted, event, type Sentences } from "./event-shape";

const amount = z.number().optional();

export const RUNNING_EVENTS = {
  /** What the monitor saw of a command. The sentences that `errors` and `surprises` count are outside the chain. */
  "action.measured": event(
    {
      actionId: z.string(),
      elapsedSeconds: z.number(),
      cpuSeconds: amount,
      peakMemoryBytes: amount,
      readBytes: amount,
      writtenBytes: amount,
      peakProcesses: amount,
      exceeded: z.string().optional(),
      errors: z.number(),
      surprises: z.number(),
    },
    { readingsHash: z.string() },
  ),
} as const;

export const RUNNING_SENTENCES: Sentences<typeof RUNNING_EVENTS> = {
  "action.measured": ({ facts: { elapsedSeconds, exceeded, surprises } }) =>
    `The command ran for ${elapsedSeconds} s${exceeded ? ", and was stopped at a limit" : ""}.` +
    (surprises > 0 ? ` The monitor saw ${counted(surprises, "sign")} of unexpected behaviour.` : ""),
};
