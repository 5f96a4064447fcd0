import { z } from "zod";
import { mergeChecks, statedChecksSchema, type Check } from "../../engine/intent/check";
import { folderSchema, identifierSchema } from "../../engine/text";
import { RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { realFolders } from "../agents/agents";
import { recordEvent } from "../audit/record-event";
import { assertNoSecrets } from "../checks/assert-no-secrets";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { findWorkspace, viewWorkspace, workspaceViewSchema } from "./workspaces";

function asDefaults(stated: Check[]): Check[] {
  assertNoSecrets("checks", stated);
  return mergeChecks(stated.map((check) => ({ ...check, origin: "workspace" })));
}

export const createWorkspace = command({
  permission: "workspace:manage",
  input: z.object({ path: folderSchema, checks: statedChecksSchema.default([]) }),
  output: workspaceViewSchema,
  async prepare({ services: { localHost }, input }) {
    const [path = input.path] = await realFolders(localHost, [input.path]);
    // Only a folder has an entry `.`.
    if (!(await localHost.readText(`${path}/.`, 0))) {
      throw invalidField("path", "must be a folder on the server's machine");
    }
    return path;
  },
  async commit({ tx, actor, input, prepared: path }) {
    if (await tx.db.workspace.findUnique({ where: { path } })) {
      throw new RemitError("already_exists", `${path} is already registered.`);
    }
    const id = newId();
    const checks = asDefaults(input.checks);
    await tx.db.workspace.create({ data: { id, path, checks: JSON.stringify(checks), createdAt: tx.now } });
    const facts = { workspaceId: id };
    recordEvent(tx, { type: "workspace.created", actorId: actor.id, facts, content: { path, checks } });
    return { id };
  },
  respond: ({ services }, { id }) => viewWorkspace(services, id),
});

/** Replaces the default checks. Intents that have been submitted keep the ones they have. */
export const updateWorkspace = command({
  permission: "workspace:manage",
  input: z.object({ id: identifierSchema, checks: statedChecksSchema }),
  output: workspaceViewSchema,
  async commit({ tx, actor, input }) {
    const { id, path } = await findWorkspace(tx.db, input.id);
    const checks = asDefaults(input.checks);
    await tx.db.workspace.update({ where: { id }, data: { checks: JSON.stringify(checks) } });
    const facts = { workspaceId: id };
    recordEvent(tx, { type: "workspace.changed", actorId: actor.id, facts, content: { path, checks } });
    return { id };
  },
  respond: ({ services }, { id }) => viewWorkspace(services, id),
});

/** Forgets the settings. The folder and the databases themselves are left alone. */
export const deleteWorkspace = command({
  permission: "workspace:manage",
  input: z.object({ id: identifierSchema }),
  output: z.object({ id: z.string() }),
  async commit({ tx, actor, input }) {
    const { id, path, databases } = await findWorkspace(tx.db, input.id);
    await tx.db.workspace.delete({ where: { id } });
    const facts = { workspaceId: id, databaseIds: databases.map((database) => database.id) };
    recordEvent(tx, { type: "workspace.deleted", actorId: actor.id, facts, content: { path } });
    return { id };
  },
  respond: (_call, { id }) => Promise.resolve({ id }),
});
