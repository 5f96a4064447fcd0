import { z } from "zod";
import { counted, event, type Sentences } from "./event-shape";

const id = z.string();
const count = z.number();
/** The spans themselves are outside the chain. */
const hashed = { spansHash: z.string() };

export const TRACE_EVENTS = {
  "spans.reported": event({ count }, hashed),
  "spans.expired": event({ traces: count }, {}),
  "run.imported": event({ runId: id, count }, hashed),
  "run.deleted": event({ runId: id }, {}),
} as const;

export const TRACE_SENTENCES: Sentences<typeof TRACE_EVENTS> = {
  "spans.reported": ({ facts }, actor) => `${actor} reported ${counted(facts.count, "span")}.`,
  "spans.expired": ({ facts }) => `The spans of ${counted(facts.traces, "trace")} expired with age.`,
  "run.imported": ({ facts }, actor) => `${actor} imported a run of ${counted(facts.count, "span")}.`,
  "run.deleted": (_, actor) => `${actor} deleted an imported run.`,
};
