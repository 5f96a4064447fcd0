import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { identifierSchema, listOf, requiredText, sentenceSchema } from "../../engine/text";
import { upkeepOf } from "../../engine/world-model/briefing";
import { notFound, RemitError } from "../../platform/errors";
import { sha256 } from "../../platform/hashing";
import { newId } from "../../platform/ids";
import { redactText } from "../../platform/redaction/redact";
import { recordEvent } from "../audit/record-event";
import { command } from "../use-case/use-case";
import { currentWorldModel } from "./current-world-model";
import { invariantViewSchema, toInvariantViews, wordingHashOf } from "./invariant-view";
import { findInvariant } from "./read-invariants";

/** A person's word that an invariant in prose holds, with something to show for each item that it requires. */
export const attestInvariant = command({
  permission: "world-model:decide",
  input: z.object({
    id: identifierSchema,
    evidence: listOf(
      z.object({
        /** One of the invariant's `evidence_required`. */
        requirement: sentenceSchema.optional(),
        document: requiredText(LIMITS.reasonChars).trim().transform(redactText),
      }),
    ).min(1, "must have at least one item"),
  }),
  output: invariantViewSchema,
  async commit({ services, tx, actor, input }) {
    const model = await currentWorldModel(services, tx.db);
    const entry = findInvariant(model, input.id);
    if (upkeepOf(entry) !== "attested")
      throw new RemitError("wrong_state", `Remit itself upholds ${entry.id}, so there is nothing to attest.`);
    const lacking = entry.evidence_required.filter((wanted) =>
      input.evidence.every(({ requirement }) => requirement !== wanted),
    );
    if (lacking.length > 0)
      throw new RemitError(
        "insufficient_evidence",
        `${entry.id} also requires evidence of: ${lacking.join("; ")}.`,
      );

    const [id, evidence] = [newId(), JSON.stringify(input.evidence)];
    await tx.db.attestation.createMany({
      data: {
        id,
        invariantId: entry.id,
        wordingHash: wordingHashOf(entry),
        attesterId: actor.id,
        evidence,
        createdAt: tx.now,
      },
    });
    recordEvent(tx, {
      type: "world_model.attested",
      actorId: actor.id,
      facts: { attestationId: id, version: model.version, evidenceHash: sha256(id + evidence) },
      content: { invariantId: entry.id },
    });
    return { id };
  },
  async respond({ services, input }) {
    const model = await currentWorldModel(services, services.db);
    const [view] = await toInvariantViews(
      services.db,
      model,
      [findInvariant(model, input.id)],
      services.now(),
    );
    if (!view) throw notFound("invariant");
    return view;
  },
});
