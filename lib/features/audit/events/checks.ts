import { z } from "zod";
import { checkSchema } from "../../../engine/intent/check";
import { describeCheck } from "../../../engine/intent/describe-check";
import { counted, event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();
const count = z.number();
const checks = z.array(checkSchema);

export const CHECK_EVENTS = {
  "workspace.created": event({ workspaceId: id }, { path: text, checks }),
  "workspace.changed": event({ workspaceId: id }, { path: text, checks }),
  "workspace.deleted": event({ workspaceId: id, databaseIds: z.array(id) }, { path: text }),
  "database.added": event({ workspaceId: id, databaseId: id }, { path: text, name: text, address: text }),
  "database.removed": event({ workspaceId: id, databaseId: id }, { path: text, name: text }),

  /** The value is outside the log, encrypted. */
  "variable.saved": event({ settingId: id }, { name: text }),
  "variable.removed": event({ settingId: id }, { name: text }),

  /** All the checks that the intent has from now on. */
  "checks.frozen": event({ revision: count }, { checks }),
  "verification.started": event({ verificationId: id, checks: count }, {}),
  /** `ranAs` is the check's action, unless none could be proposed. */
  "check.finished": event(
    { verificationId: id, ranAs: id.optional(), passed: z.boolean() },
    { check: checkSchema, detail: text.optional() },
  ),
  "verification.finished": event({ verificationId: id, verified: z.boolean() }, { reason: text.optional() }),
} as const;

export const CHECK_SENTENCES: Sentences<typeof CHECK_EVENTS> = {
  "workspace.created": ({ content }, actor) =>
    `${actor} registered the workspace ${quote(content.path)}, with ${counted(content.checks.length, "default check")}.`,
  "workspace.changed": ({ content }, actor) =>
    `${actor} gave the workspace ${quote(content.path)} ${counted(content.checks.length, "default check")}.`,
  "workspace.deleted": ({ content }, actor) =>
    `${actor} removed the settings of the workspace ${quote(content.path)}.`,
  "database.added": ({ content }, actor) =>
    `${actor} registered the database ${quote(content.name)} for ${quote(content.path)}.`,
  "database.removed": ({ content }, actor) =>
    `${actor} took the database ${quote(content.name)} out of the settings of ${quote(content.path)}.`,
  "variable.saved": ({ content }, actor) => `${actor} saved the variable ${quote(content.name)}.`,
  "variable.removed": ({ content }, actor) => `${actor} removed the variable ${quote(content.name)}.`,
  "checks.frozen": ({ content }) =>
    `${counted(content.checks.length, "check")} must pass before the intent is completed.`,
  "verification.started": ({ facts }, actor) => `${actor} had ${counted(facts.checks, "check")} run.`,
  "check.finished": ({ facts, content }) =>
    `The check that ${describeCheck(content.check, quote)} ${facts.passed ? "passed" : "failed"}. ${content.detail ?? ""}`.trim(),
  "verification.finished": ({ facts, content }) =>
    facts.verified ? "Every check passed." : `The work is not verified. ${content.reason ?? ""}`.trim(),
};
