import { z } from "zod";
import { RUNBOOK_LIMITS } from "../../engine/runbooks/limits";
import type { LoadedRunbook } from "../../engine/runbooks/load-runbook";
import { identifierSchema, requiredText } from "../../engine/text";
import { describeErrors } from "../../engine/world-model/problem";
import { notFound, RemitError } from "../../platform/errors";
import { redactText } from "../../platform/redaction/redact";
import { recordEvent } from "../audit/record-event";
import { command } from "../use-case/use-case";
import { runbookViewSchema, viewRunbook } from "./read-runbooks";
import { findStored } from "./runbook-store";
import { load } from "./shipped";

function loadOrRefuse(yaml: string): LoadedRunbook {
  const { loaded, problems: found } = load(yaml);
  if (loaded) return loaded;
  const problems = found.map((problem) => ({ ...problem, message: redactText(problem.message) }));
  throw new RemitError("invalid_input", `The runbook is not valid. ${describeErrors(problems)}`, {
    problems,
  });
}

const isShipped = (name: string): RemitError =>
  new RemitError(
    "wrong_state",
    `Remit ships “${name}”, so it cannot be changed. Add a copy under another name.`,
  );

export const saveRunbook = command({
  permission: "runbook:manage",
  input: z.strictObject({
    yaml: requiredText(RUNBOOK_LIMITS.runbookChars),
    replace: z.boolean().default(false),
  }),
  output: runbookViewSchema,
  prepare: ({ input }) => Promise.resolve(loadOrRefuse(input.yaml)),
  async commit({
    tx,
    actor,
    input,
    prepared: {
      runbook: { name },
      yaml,
      hash,
    },
  }) {
    const stored = await findStored(tx.db, name);
    if (stored && !stored.authorId) throw isShipped(name);
    if (stored && !input.replace)
      throw new RemitError(
        "wrong_state",
        `There is a runbook “${name}” already. Replace it, or choose another name.`,
      );
    if (!stored && (await tx.db.runbook.count()) >= RUNBOOK_LIMITS.ownRunbooks)
      throw new RemitError(
        "wrong_state",
        `There can be at most ${RUNBOOK_LIMITS.ownRunbooks} runbooks of your own.`,
      );
    const data = { yaml, authorId: actor.id, updatedAt: tx.now };
    await tx.db.runbook.upsert({ where: { name }, create: { name, ...data }, update: data });
    const facts = { hash, replaced: stored !== undefined };
    recordEvent(tx, { type: "runbook.saved", actorId: actor.id, facts, content: { name, yaml } });
    return { id: name };
  },
  respond: ({ services }, { id }) => viewRunbook(services.db, id),
});

/** Plans that were made from it go on. */
export const deleteRunbook = command({
  permission: "runbook:manage",
  input: z.object({ name: identifierSchema }),
  output: z.object({ id: z.string() }),
  async commit({ tx, actor, input: { name } }) {
    const stored = await findStored(tx.db, name);
    if (!stored) throw notFound("runbook");
    if (!stored.authorId) throw isShipped(name);
    await tx.db.runbook.delete({ where: { name } });
    recordEvent(tx, { type: "runbook.deleted", actorId: actor.id, facts: {}, content: { name } });
    return { id: name };
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});
