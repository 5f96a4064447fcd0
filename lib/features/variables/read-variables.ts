import { z } from "zod";
import { identifierSchema } from "../../engine/text";
import { redactValue } from "../../platform/redaction/redact";
import { isSecretName } from "../../platform/redaction/secret-names";
import { REDACTED } from "../../platform/redaction/span";
import { unseal } from "../../platform/sealing";
import { findIntent } from "../intents/intent-store";
import { pageOf } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { settingsInForce } from "./variables";

const variableViewSchema = z.object({
  name: z.string(),
  value: z.unknown(),
  /** Secrets were taken out of `value`. */
  redacted: z.boolean().optional(),
});
export type VariableView = z.infer<typeof variableViewSchema>;

function forPeople({ name, value }: VariableView): VariableView {
  const shown = isSecretName(name) ? REDACTED : redactValue(value);
  return { name, value: shown, redacted: JSON.stringify(shown) !== JSON.stringify(value) || undefined };
}

/** By name, and always on one page. Only the agent itself is given them exactly. */
export const listVariables = query({
  permission: "intent:read",
  input: z.object({ id: identifierSchema }),
  output: pageOf(variableViewSchema),
  async read({ services: { db, keys }, actor, agents, input }) {
    const intent = await findIntent(db, agents, input.id);
    const rows = await db.variable.findMany({
      where: { id: { in: await settingsInForce(db, intent.id) } },
      orderBy: { name: "asc" },
    });
    const exact = rows.flatMap(({ id, name, sealed }) =>
      sealed === null ? [] : { name, value: JSON.parse(unseal(keys.sealing, id, sealed)) as unknown },
    );
    return { items: actor.role === "agent" ? exact : exact.map(forPeople), nextCursor: null };
  },
});
