import { z } from "zod";
import { mergeConstraints, readConstraint } from "../../engine/capture/constraints";
import type { Constraint } from "../../engine/intent/constraint";
import { structuredIntentSchema, type StructuredIntent } from "../../engine/intent/structured-intent";
import { LIMITS } from "../../engine/limits";
import { listOf, pathSchema, sentenceSchema } from "../../engine/text";
import { redactValue } from "../../platform/redaction/redact";
import type { Transaction } from "../../platform/writer/transaction";
import type { RequestSubject } from "../approvals/subjects";
import { invalidField, parseInput } from "../use-case/parse-input";
import { permissionKey } from "./grant-request";
import { changeIntent, placeOf, type Intent } from "./intent-store";
import { addRevision } from "./revisions";
import { passOn } from "./session-constraints";

/** It can only take away: there is no way to say anything here that would grant more. */
export const narrowingSchema = z
  .strictObject({
    /** Positions in the request's `permissions` that are not to be granted. */
    dropPermissions: listOf(z.number().int().min(0)).default([]),
    /** The only paths that may be changed. */
    scope: listOf(pathSchema.trim()).default([]),
    /** Sentences, such as "Don't touch migrations". */
    constraints: listOf(sentenceSchema).default([]),
  })
  .refine(
    (narrowing) => Object.values(narrowing).some((list) => list.length > 0),
    "must take something away",
  );

export type Narrowing = z.output<typeof narrowingSchema>;

function constraintsOf(narrowing: Narrowing, intent: Intent, setBy: string): Constraint[] {
  const { scope, constraints: sentences } = redactValue(narrowing);
  const description = `Change nothing outside ${scope.join(", ")}`.slice(0, LIMITS.sentenceChars);
  const onlyScope = { description, rule: { type: "only_paths", paths: scope } } as const;
  const read = sentences.flatMap((sentence) =>
    readConstraint(sentence, placeOf(intent.workspace, intent.agent)),
  );
  return [...(scope.length > 0 ? [onlyScope] : []), ...read].map((constraint) => ({
    ...constraint,
    origin: "approver",
    setBy,
  }));
}

/** Makes a revision without what the approver took away, and returns it as the request now to be approved. */
export async function narrowRequest(
  tx: Transaction,
  intent: Intent,
  request: RequestSubject,
  { narrowing, approverId }: { narrowing: Narrowing; approverId: string },
): Promise<RequestSubject> {
  const dropped = new Set<string>();
  for (const position of narrowing.dropPermissions) {
    const permission = request.structured.permissions[position];
    if (!permission)
      throw invalidField("narrow.dropPermissions", `names ${position}, which is no permission's position`);
    dropped.add(permissionKey(permission));
  }
  const added = constraintsOf(narrowing, intent, approverId);
  const narrow = (wide: StructuredIntent): StructuredIntent =>
    parseInput(structuredIntentSchema, {
      ...wide,
      scope: narrowing.scope.length > 0 ? redactValue(narrowing.scope) : wide.scope,
      permissions: wide.permissions.filter((permission) => !dropped.has(permissionKey(permission))),
      constraints: mergeConstraints(wide.constraints, added),
    });

  const structured = narrow(request.structured);
  await changeIntent(tx, intent, { structured: narrow(intent.structured) });
  await passOn(tx, intent, added);
  const { rawInput } = request;
  const revision = await addRevision(tx, intent, {
    kind: "narrowing",
    authorId: approverId,
    rawInput,
    structured,
  });
  return { ...request, revision, structured };
}
