import { z } from "zod";
import { CHANGE_TYPES } from "../../../engine/world-model/changes/request";
import { differenceSchema } from "../../../engine/world-model/compare";
import { describeDifference } from "../../../engine/world-model/describe-difference";
import { because, counted, event, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();
const count = z.number();
const changeType = z.enum(CHANGE_TYPES);

export const changeSourceSchema = z.enum(["request", "file", "suggestion"]);
export const changeStatusSchema = z.enum(["pending", "applied", "rejected", "expired", "withdrawn", "stale"]);

const PARTS = {
  document: "",
  outline: "the outline of ",
  invariant: "an invariant of ",
  rules: "an agent's rules in ",
  comparison: "a comparison with ",
} as const;

export const GOVERNING_EVENTS = {
  "world_model.published": event({ version: text, yamlHash: text, changeId: id.optional() }, {}),
  /** A verdict's own event is its read. `received`: the reader is an agent, and now has all its current rules. */
  "world_model.read": event(
    {
      version: text,
      part: z.enum(["document", "outline", "invariant", "rules", "comparison"]),
      received: z.literal(true).optional(),
    },
    { invariantId: text.optional() },
  ),
  "world_model.change_proposed": event(
    {
      changeId: id,
      ref: text,
      changeType,
      source: changeSourceSchema,
      baseVersion: text,
      draftHash: text,
      evidence: count,
    },
    { description: text.optional(), difference: differenceSchema },
  ),
  /** It failed one of the phases before approval, and so has no record but this. */
  "world_model.change_refused": event({ changeType, code: text }, { reason: text }),
  "world_model.change_closed": event(
    { changeId: id, ref: text, status: changeStatusSchema, unapproved: z.literal(true).optional() },
    {},
  ),
  "world_model.snapshot_taken": event({ snapshotId: id, version: text, yamlHash: text }, {}),
  "world_model.snapshot_tested": event({ snapshotId: id, passed: z.boolean() }, { reason: text.optional() }),
  "world_model.snapshots_dropped": event({ snapshotIds: z.array(id) }, {}),
  "world_model.agents_notified": event({ version: text, agentIds: z.array(id) }, {}),
  "world_model.back_tested": event(
    {
      backTestId: id,
      baseVersion: text,
      draftHash: text,
      replayed: count,
      changed: count,
      newlyAllowed: count,
    },
    {},
  ),
  "world_model.attested": event(
    { attestationId: id, version: text, evidenceHash: text },
    { invariantId: text },
  ),
  "world_model.scanned": event({ scanId: id, verdicts: count, findings: count, escalated: z.boolean() }, {}),
} as const;

const ENDINGS = {
  pending: "is waiting",
  applied: "was applied",
  rejected: "was refused",
  expired: "expired",
  withdrawn: "was withdrawn",
  stale: "was overtaken by another change",
} as const;

export const GOVERNING_SENTENCES: Sentences<typeof GOVERNING_EVENTS> = {
  "world_model.published": ({ facts }) => `World model ${facts.version} came into force.`,
  "world_model.read": ({ facts }, actor) =>
    facts.received && facts.part === "rules"
      ? `${actor} received its rules from world model ${facts.version}.`
      : `${actor} read ${PARTS[facts.part]}world model ${facts.version}.`,
  "world_model.change_proposed": ({ facts, content }, actor) =>
    `${actor} proposed ${facts.ref}${facts.source === "file" ? " from the watched file" : ""}, which ${describeDifference(content.difference)}.`,
  "world_model.change_refused": ({ content }, actor) =>
    `${actor} proposed a change to the world model that was not accepted${because(content.reason)}`,
  "world_model.change_closed": ({ facts }) =>
    `${facts.ref} ${ENDINGS[facts.status]}${facts.unapproved ? " at once, as the server is set to do for the watched file" : ""}.`,
  "world_model.snapshot_taken": ({ facts }) =>
    `${facts.snapshotId} was taken of world model ${facts.version}.`,
  "world_model.snapshot_tested": ({ facts, content }) =>
    `A test restore of ${facts.snapshotId} ${facts.passed ? "succeeded" : "failed"}${because(content.reason)}`,
  "world_model.snapshots_dropped": ({ facts }) =>
    `${counted(facts.snapshotIds.length, "snapshot")} passed the retention limit.`,
  "world_model.agents_notified": ({ facts }) =>
    `World model ${facts.version} affects ${counted(facts.agentIds.length, "agent")}.`,
  "world_model.back_tested": ({ facts }, actor) =>
    `${actor} had a draft tried on ${counted(facts.replayed, "verdict")}: ${facts.changed} would differ, ${facts.newlyAllowed} of them newly allowed.`,
  "world_model.attested": ({ content }, actor) => `${actor} attested ${content.invariantId}.`,
  "world_model.scanned": ({ facts }) =>
    `A scan for hidden state covered ${counted(facts.verdicts, "verdict")}, and had ${counted(facts.findings, "finding")}.`,
};
