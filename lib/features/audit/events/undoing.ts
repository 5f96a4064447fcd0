import { z } from "zod";
import { counted, event, type Sentences } from "./event-shape";

const id = z.string();
const count = z.number();

export const UNDOING_EVENTS = {
  /** What had really changed by an action's result. The list itself is outside the chain. */
  "action.changed": event({ actionId: id, attributed: count, observed: count }, { changesHash: z.string() }),
} as const;

export const UNDOING_SENTENCES: Sentences<typeof UNDOING_EVENTS> = {
  "action.changed": ({ facts }) =>
    `The action made ${counted(facts.attributed, "change")}, and ${facts.observed} more were seen while it ran.`,
};
