import { z } from "zod";
import { hasEnded } from "../../engine/intent/lifecycle";
import { identifierSchema, nameSchema } from "../../engine/text";
import { notFound, RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { redactText } from "../../platform/redaction/redact";
import { seal } from "../../platform/sealing";
import type { Transaction } from "../../platform/writer/transaction";
import { recordEvent } from "../audit/record-event";
import { findIntent, type Intent } from "../intents/intent-store";
import { command, type Call } from "../use-case/use-case";
import { settingsInForce, VARIABLE_LIMITS } from "./variables";

const variableInput = z.object({
  id: identifierSchema,
  name: nameSchema
    .regex(/^[\p{L}\p{M}\p{N}_.:/-]*$/u, "must be letters, digits and _ . : / - only")
    .refine((name) => redactText(name) === name, "must not be a secret"),
});
const namedSchema = z.object({ name: z.string() });

function toJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (Buffer.byteLength(json) > VARIABLE_LIMITS.variableBytes) {
    throw new RemitError("too_large", `A value is at most ${VARIABLE_LIMITS.variableBytes} bytes of JSON.`);
  }
  return json;
}

function whyClosed(intent: Intent): string | undefined {
  if (hasEnded(intent.status))
    return `This intent ended as ${intent.status}, so its variables stay as they are.`;
  if (intent.session.haltedAt) return "This agent session is halted.";
  return intent.rollbackId ? "This intent is being rolled back." : undefined;
}

/** Adds a setting. Without `json`, it removes the variable. */
async function set(
  { services, tx, actor, agents, input }: Call<z.output<typeof variableInput>> & { tx: Transaction },
  json?: string,
): Promise<{ id: string }> {
  const { name } = input;
  const intent = await findIntent(tx.db, agents, input.id);
  const intentId = intent.id;
  const closed = whyClosed(intent);
  if (closed) throw new RemitError("wrong_state", closed);

  const { variablesPerIntent: variables, variableSettings: settings } = VARIABLE_LIMITS;
  const inForce = await settingsInForce(tx.db, intentId);
  const exists = (await tx.db.variable.count({ where: { id: { in: inForce }, name } })) > 0;
  if (!exists && json === undefined) throw notFound("variable");
  if (!exists && inForce.length >= variables) {
    throw new RemitError("wrong_state", `An intent has at most ${variables} variables. Remove one first.`);
  }
  if ((await tx.db.variable.count({ where: { intentId } })) >= settings) {
    throw new RemitError("wrong_state", `An intent's variables can be set at most ${settings} times.`);
  }

  const id = newId();
  const type = json === undefined ? "variable.removed" : "variable.saved";
  const about = { actorId: actor.id, intentId, facts: { settingId: id }, content: { name } };
  const { seq } = recordEvent(tx, { type, ...about });
  const sealed = json === undefined ? null : seal(services.keys.sealing, id, json);
  await tx.db.variable.createMany({ data: { id, intentId, name, sealed, seq } });
  return { id };
}

/** The API takes a null member for one left out, so no `value` saves null. */
export const saveVariable = command({
  permission: "action:propose",
  input: variableInput.extend({ value: z.unknown().default(null) }),
  output: namedSchema,
  prepare: ({ input }) => Promise.resolve(toJson(input.value)),
  commit: (call) => set(call, call.prepared),
  respond: ({ input: { name } }) => Promise.resolve({ name }),
});

export const removeVariable = command({
  permission: "action:propose",
  input: variableInput,
  output: namedSchema,
  commit: (call) => set(call),
  respond: ({ input: { name } }) => Promise.resolve({ name }),
});
