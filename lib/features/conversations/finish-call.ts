// The end of a call, whether a hook reports it or the MCP firewall.
import { z } from "zod";
import { readsSecret } from "../../engine/policy/judgement";
import { identifierSchema } from "../../engine/text";
import { Prisma } from "../../platform/database/client";
import { queryRows, runStatement } from "../../platform/database/raw-sql";
import { notFound } from "../../platform/errors";
import type { Transaction } from "../../platform/writer/transaction";
import { verdictEventSchema } from "../audit/event-types";
import { observeChanges, type Observation } from "../checkpoints/observe-changes";
import { recordChanges } from "../checkpoints/record-changes";
import { cleanOutcome, recordResult, type CleanOutcome } from "../execution/record-result";
import { resultInput } from "../execution/report-result";
import { resultDigestOf } from "../loops/result-digest";
import { callDigestOf, extendTrail, type FinishedCall } from "../loops/trails";
import type { Services } from "../services";
import { fingerprint } from "../use-case/idempotency";
import { readJson } from "../use-case/stored-json";
import type { Call } from "../use-case/use-case";
import { latestKnownWorldModel } from "../world-model/current-world-model";

export const callResultInput = resultInput.extend({
  /** Equal for equal results, by which loops are found. By default `output` and `exitCode` are compared. */
  digest: identifierSchema.optional(),
  /** As when the call was proposed. */
  worker: identifierSchema.optional(),
});

export const callEndSchema = z.object({
  id: z.string(),
  /** For the agent, when the call is part of a loop. */
  notice: z.string().optional(),
});

export const noSuchCall = (): Error => notFound("allowed call that lacks its result");

export interface Ending {
  finished: FinishedCall;
  outcome: CleanOutcome;
  observation: Observation | undefined;
}

const rowsSchema = z.array(
  z.object({
    intentId: z.string(),
    agentSessionId: z.string(),
    fingerprint: z.string(),
    content: z.string(),
    checkpointed: z.coerce.boolean(),
  }),
);
const judgedSchema = verdictEventSchema.shape.content.pick({ action: true, effects: true });

/** One raw query unless the call has a checkpoint, since the firewall's calls come in quick runs. */
export async function examineResult(
  { services, actor, input }: Call<z.output<typeof callResultInput>>,
  actionId: string,
  keptChars?: number,
): Promise<Ending> {
  const { db, keys } = services;
  const found = await queryRows(
    db,
    Prisma.sql`
    SELECT a."intentId", c."agentSessionId", c."fingerprint", e."content",
      EXISTS (SELECT 1 FROM "Checkpoint" k WHERE k."actionId" = a."id") AS "checkpointed"
    FROM "Action" a
    JOIN "ToolCall" c ON c."actionId" = a."id"
    JOIN "Intent" i ON i."id" = a."intentId"
    JOIN "Event" e ON e."seq" = a."verdictSeq"
    WHERE a."id" = ${actionId} AND a."state" = 'allowed'
      AND (i."agentId" = ${actor.id} OR i."roles" LIKE ${`%${actor.id}%`})`,
  );
  const [row] = rowsSchema.parse(found);
  if (!row) throw noSuchCall();
  const { intentId, agentSessionId } = row;
  const judged = readJson(judgedSchema, row.content);
  const { ok, exitCode, output, worker } = input;
  const digest = input.digest ?? (output === undefined ? undefined : resultDigestOf([output, exitCode]));
  // Keyed, as a short result could be guessed from its hash.
  const result = digest && fingerprint(keys.fingerprinting, "result", digest);
  const step = { call: callDigestOf(row.fingerprint, worker), result, ok };
  const worldModel = await latestKnownWorldModel(services);
  return {
    finished: { agentSessionId, intentId, actionId, actorId: actor.id, action: judged.action, step },
    outcome: cleanOutcome({ ok, exitCode, output }, worldModel, readsSecret(judged), keptChars),
    observation: row.checkpointed
      ? await observeChanges(services, await db.action.findUniqueOrThrow({ where: { id: actionId } }))
      : undefined,
  };
}

export async function finishCall(
  services: Services,
  tx: Transaction,
  { finished, outcome, observation }: Ending,
): Promise<z.output<typeof callEndSchema>> {
  const { actionId: id, intentId, actorId } = finished;
  if (!(await recordResult(tx, { id, intentId }, { outcome, from: "allowed", actorId }))) throw noSuchCall();
  await recordChanges(services, tx, observation);
  await runStatement(tx.db, Prisma.sql`DELETE FROM "ToolCall" WHERE "actionId" = ${id}`);
  return { id, notice: await extendTrail(services, tx, finished) };
}
