import { z } from "zod";
import { LIMITS } from "../../engine/limits";
import { identifierSchema, nameSchema, requiredText } from "../../engine/text";
import { notFound, RemitError } from "../../platform/errors";
import { newId } from "../../platform/ids";
import { addressOf, PostgresError } from "../../platform/postgres/connection";
import { tryDatabase } from "../../platform/postgres/dump-database";
import { redactText } from "../../platform/redaction/redact";
import { seal } from "../../platform/sealing";
import { recordEvent } from "../audit/record-event";
import { invalidField } from "../use-case/parse-input";
import { command } from "../use-case/use-case";
import { findWorkspace, viewWorkspace, WORKSPACE_LIMITS, workspaceViewSchema } from "./workspaces";

/** Tries the connection first, so that a fault shows now and not when a rollback depends on it. */
export const addDatabase = command({
  permission: "workspace:manage",
  input: z.object({
    id: identifierSchema,
    name: nameSchema.transform(redactText),
    url: requiredText(LIMITS.urlChars).trim(),
  }),
  output: workspaceViewSchema,
  async prepare({ services, input }) {
    await findWorkspace(services.db, input.id);
    await tryDatabase(input.url).catch((error: unknown) => {
      if (!(error instanceof PostgresError)) throw error;
      throw invalidField("url", `cannot be used. ${error.message.replace(/[.?]$/, "")}`);
    });
  },
  async commit({ services, tx, actor, input: { id: workspaceId, name, url } }) {
    const { path, databases } = await findWorkspace(tx.db, workspaceId);
    if (databases.some((database) => database.name === name)) {
      throw new RemitError("already_exists", "This workspace already has a database of this name.");
    }
    if (databases.length >= WORKSPACE_LIMITS.databasesPerWorkspace) {
      throw new RemitError(
        "wrong_state",
        `A workspace has at most ${WORKSPACE_LIMITS.databasesPerWorkspace} databases.`,
      );
    }
    const id = newId();
    await tx.db.database.create({
      data: { id, workspaceId, name, sealed: seal(services.keys.sealing, id, url) },
    });
    recordEvent(tx, {
      type: "database.added",
      actorId: actor.id,
      facts: { workspaceId, databaseId: id },
      content: { path, name, address: addressOf(url) },
    });
    return { id: workspaceId };
  },
  respond: ({ services }, { id }) => viewWorkspace(services, id),
});

export const removeDatabase = command({
  permission: "workspace:manage",
  input: z.object({ id: identifierSchema, databaseId: identifierSchema }),
  output: workspaceViewSchema,
  async commit({ tx, actor, input: { id: workspaceId, databaseId } }) {
    const { path, databases } = await findWorkspace(tx.db, workspaceId);
    const database = databases.find(({ id }) => id === databaseId);
    if (!database) throw notFound("database");
    await tx.db.database.delete({ where: { id: databaseId } });
    recordEvent(tx, {
      type: "database.removed",
      actorId: actor.id,
      facts: { workspaceId, databaseId },
      content: { path, name: database.name },
    });
    return { id: workspaceId };
  },
  respond: ({ services }, { id }) => viewWorkspace(services, id),
});
