// What an editor asks about a text that is not yet proposed. None of it changes anything.
import { z } from "zod";
import { actionSchema } from "../../engine/action";
import { LIMITS } from "../../engine/limits";
import { judgementSchema } from "../../engine/policy/judgement";
import { boundedText, folderSchema, identifierSchema, requiredText } from "../../engine/text";
import { editSchema, modelTextSchema, versionSchema } from "../../engine/world-model/changes/request";
import { differenceSchema } from "../../engine/world-model/compare";
import { problemSchema } from "../../engine/world-model/problem";
import { asAction, EXAMPLE_PLACE, PLAIN_TASK } from "../../engine/world-model/rehearse";
import { momentSchema } from "../../engine/world-model/schema/parts";
import { RemitError } from "../../platform/errors";
import { redactText, redactValue } from "../../platform/redaction/redact";
import { findAgent, rootsOf } from "../agents/agents";
import { authorize, query } from "../use-case/use-case";
import { idsAwaitingApproval } from "./changes/change-store";
import { currentVersion, findVersion } from "./current-world-model";
import { describeInstallation, identityOf } from "./installation";
import { logRead } from "./log-read";
import { inspector } from "./worker/threads";

export const checkDraft = query({
  permission: "world-model:propose",
  input: z.object({
    yaml: modelTextSchema,
    /** Also gives the text's diff from the model in force. */
    withPatch: z.boolean().default(false),
  }),
  output: z.object({
    /** It could be proposed: it has no error, and its examples pass. */
    valid: z.boolean(),
    problems: z.array(problemSchema),
    /** Of the model in force. */
    currentVersion: z.string(),
    /** The next four are there when the draft compiles. This is the version that its own text states. */
    statedVersion: z.string().optional(),
    invariants: z.number().optional(),
    enforced: z.number().optional(),
    difference: differenceSchema.optional(),
    patch: z.string().optional(),
  }),
  async read(call) {
    const { services, input } = call;
    const current = await currentVersion(services.db);
    const setting = {
      base: current.yaml,
      now: services.now(),
      installation: await describeInstallation(services.db),
    };
    const { yaml, valid, problems, outline } = await inspector.inspect(input.yaml, setting);
    if (input.withPatch) await logRead(call, { version: current.version, part: "comparison" });
    const { version: statedVersion, invariants, enforced, difference } = outline ?? {};
    const patch = input.withPatch ? await inspector.diff(current.yaml, yaml) : undefined;
    return {
      valid,
      problems,
      currentVersion: current.version,
      statedVersion,
      invariants,
      enforced,
      difference,
      patch,
    };
  },
});

export const editDraft = query({
  permission: "world-model:propose",
  input: editSchema.extend({ yaml: modelTextSchema }),
  output: z.object({ yaml: z.string() }),
  read: async ({ services, input: { yaml, ...edit } }) => ({
    yaml: await inspector.edit(yaml, edit, {
      at: services.now(),
      takenIds: await idsAwaitingApproval(services.db),
    }),
  }),
});

export const rebaseDraft = query({
  permission: "world-model:propose",
  input: z.object({ yaml: modelTextSchema, baseVersion: versionSchema }),
  output: z.object({ yaml: z.string(), baseVersion: z.string() }),
  async read(call) {
    const { services, input } = call;
    const base = await findVersion(services.db, input.baseVersion);
    const current = await currentVersion(services.db);
    const yaml = await inspector.rebase(input.yaml, base.yaml, current.yaml);
    if (yaml === undefined) {
      const message = `Version ${current.version} changed lines at or beside the draft's own changes, so they cannot be merged.`;
      throw new RemitError("stale_base", message, { currentVersion: current.version });
    }
    await logRead(call, { version: current.version, part: "document" });
    return { yaml, baseVersion: current.version };
  },
});

export const tryAction = query({
  permission: "world-model:propose",
  input: z.object({
    /** The draft. Without one, both answers are those of the model in force. */
    yaml: modelTextSchema.optional(),
    /** A command, or any action. */
    action: z.union([requiredText(LIMITS.rawInputChars), actionSchema], "must be a command or an action"),
    /** What the agent was asked to do, which is taken as approved. */
    task: boundedText(LIMITS.rawInputChars).optional(),
    agentId: identifierSchema.optional(),
    workspace: folderSchema.optional(),
    at: momentSchema.optional(),
  }),
  output: z.object({ workspace: z.string(), current: judgementSchema, draft: judgementSchema }),
  async read({ services, actor, input }) {
    const agent =
      input.agentId === undefined
        ? undefined
        : await findAgent(services.db, authorize(actor, "agent:read"), input.agentId);
    const workspace = input.workspace ?? (agent && rootsOf(agent)[0]) ?? EXAMPLE_PLACE.workspace;
    const who = agent
      ? { ...identityOf(agent), home: agent.home ?? undefined }
      : { profile: "coding", home: EXAMPLE_PLACE.home };
    const stage = {
      task: redactText(input.task?.trim() || PLAIN_TASK),
      workspace,
      agent: { ...who, mode: "enforce" as const },
      now: input.at ?? services.now().toISOString(),
    };
    const { yaml } = await currentVersion(services.db);
    const action = asAction(input.action);
    const current = await inspector.tryAction(yaml, action, stage);
    const draft = input.yaml === undefined ? current : await inspector.tryAction(input.yaml, action, stage);
    return redactValue({ workspace, current, draft });
  },
});
