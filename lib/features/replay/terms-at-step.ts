import { z } from "zod";
import { constraintSchema } from "../../engine/intent/constraint";
import { intentStatusSchema } from "../../engine/intent/lifecycle";
import { grantsSchema, type Grant } from "../../engine/intent/permission";
import { structuredIntentSchema } from "../../engine/intent/structured-intent";
import type { Db } from "../../platform/database/client";
import { toEventViews } from "../audit/event-view";
import { permissionKey } from "../intents/grant-request";
import type { Intent } from "../intents/intent-store";
import { readJson } from "../use-case/stored-json";
import { isAction, type LogOutline } from "./log-outline";
import { knownEventOf } from "./steps";

export const termsSchema = z.object({
  status: intentStatusSchema,
  halted: z.boolean(),
  /** Those that had been given, and had not expired. */
  grants: grantsSchema,
  constraints: z.array(constraintSchema),
  /** False if they changed again before any verdict recorded them. They are then the next that are known. */
  constraintsExact: z.boolean(),
});
type Terms = z.infer<typeof termsSchema>;

const CHANGES_CONSTRAINTS = /^intent\.(?:created|revised|constraints_)/;

async function grantsAt(db: Db, turns: LogOutline["turns"], time: number): Promise<Grant[]> {
  const seqs = turns.flatMap(({ seq, type }) => (type === "intent.granted" ? seq : []));
  const rows = await db.event.findMany({ where: { seq: { in: seqs } }, orderBy: { seq: "asc" } });
  const grants = new Map<string, Grant>();
  for (const event of (await toEventViews(db, rows)).map(knownEventOf)) {
    if (event?.type !== "intent.granted") continue;
    const { expiresAt, approvalId } = event.facts;
    for (const permission of event.content.permissions)
      grants.set(permissionKey(permission), { expiresAt, approvalId, ...permission });
  }
  return [...grants.values()].filter(({ expiresAt }) => Date.parse(expiresAt) > time);
}

/** Terms are kept by the stamps that verdicts name, so a step has those of a verdict with no change between them. */
async function constraintsAt(
  db: Db,
  intent: Intent,
  { entries, turns }: LogOutline,
  seq: number,
): Promise<Pick<Terms, "constraints" | "constraintsExact">> {
  const changes = turns.flatMap((turn) => (CHANGES_CONSTRAINTS.test(turn.type) ? turn.seq : []));
  const until = changes.find((change) => change > seq);
  const { constraints } = intent.structured;
  if (until === undefined) return { constraints, constraintsExact: true };
  const since = changes.findLast((change) => change <= seq) ?? 0;
  const verdict = entries.filter(isAction).find((entry) => entry.seq > since);
  const past = await db.pastTerms.findUnique({ where: { stamp: verdict?.stamp ?? "" } });
  if (!verdict || !past) return { constraints, constraintsExact: false };
  const structured = readJson(structuredIntentSchema, past.structured);
  return { constraints: structured.constraints, constraintsExact: verdict.seq < until };
}

/** What the intent allowed and ruled out once the event at `seq` was written, at `time`. */
export async function termsAtStep(
  db: Db,
  intent: Intent,
  log: LogOutline,
  { seq, time }: { seq: number; time: number },
): Promise<Terms> {
  const turns = log.turns.filter((turn) => turn.seq <= seq);
  const moved = turns.findLast(({ type }) => type === "intent.moved");
  const halt = turns.findLast(({ type }) => type === "intent.halted" || type === "intent.resumed");
  return {
    status: intentStatusSchema.catch("draft").parse(moved?.facts.to),
    halted: halt?.type === "intent.halted",
    grants: await grantsAt(db, turns, time),
    ...(await constraintsAt(db, intent, log, seq)),
  };
}
