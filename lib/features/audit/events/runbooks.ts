import { z } from "zod";
import { counted, event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();

export const RUNBOOK_EVENTS = {
  "runbook.saved": event({ hash: text, replaced: z.boolean() }, { name: text, yaml: text }),
  "runbook.deleted": event({}, { name: text }),
  "runbook.run": event(
    /** `reportId` is the plan whose report proposed this one as a fix. */
    { planId: id, hash: text, openedIntent: z.boolean(), reportId: id.optional() },
    { name: text, parameters: z.record(z.string(), text) },
  ),
  /** `passedOver` has a sentence for each proposal that became no plan. */
  "runbook.reported": event({ planId: id, fixes: z.number() }, { passedOver: z.array(text) }),
} as const;

export const RUNBOOK_SENTENCES: Sentences<typeof RUNBOOK_EVENTS> = {
  "runbook.saved": ({ facts, content }, actor) =>
    `${actor} ${facts.replaced ? "replaced" : "added"} the runbook ${quote(content.name)}.`,
  "runbook.deleted": ({ content }, actor) => `${actor} deleted the runbook ${quote(content.name)}.`,
  "runbook.run": ({ facts, content }, actor) =>
    `${actor} ${facts.reportId ? "proposed a fix from" : "asked for a run of"} the runbook ${quote(content.name)}.`,
  "runbook.reported": ({ facts, content: { passedOver } }) =>
    `A runbook's report led to ${counted(facts.fixes, "plan")}${passedOver.length > 0 ? `. ${passedOver[0]}` : "."}`,
};
