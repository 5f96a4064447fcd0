import { posix } from "node:path";
import { z } from "zod";
import { checkSchema } from "../../engine/intent/check";
import type { Db, Prisma } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { addressOf } from "../../platform/postgres/connection";
import { unseal } from "../../platform/sealing";
import type { Services } from "../services";
import { readJson } from "../use-case/stored-json";

export const WORKSPACE_LIMITS = {
  /** Of one workspace. Each is dumped before every action that may change it. */
  databasesPerWorkspace: 10,
} as const;

export const WITH_DATABASES = { databases: { orderBy: { id: "asc" } } } satisfies Prisma.WorkspaceInclude;
export type Workspace = Prisma.WorkspaceGetPayload<{ include: typeof WITH_DATABASES }>;

export const workspaceViewSchema = z.object({
  id: z.string(),
  /** With links resolved. */
  path: z.string(),
  checks: z.array(checkSchema),
  /** `address` is the host, port and database. The URL itself is never given back. */
  databases: z.array(z.object({ id: z.string(), name: z.string(), address: z.string() })),
  createdAt: z.string(),
});
export type WorkspaceView = z.infer<typeof workspaceViewSchema>;

export function urlOf({ keys }: Services, database: { id: string; sealed: string }): string {
  return unseal(keys.sealing, database.id, database.sealed);
}

export function toWorkspaceView(services: Services, workspace: Workspace): WorkspaceView {
  return {
    id: workspace.id,
    path: workspace.path,
    checks: readJson(z.array(checkSchema), workspace.checks),
    databases: workspace.databases.map((database) => ({
      id: database.id,
      name: database.name,
      address: addressOf(urlOf(services, database)),
    })),
    createdAt: workspace.createdAt.toISOString(),
  };
}

export async function findWorkspace(db: Db, id: string): Promise<Workspace> {
  const workspace = await db.workspace.findUnique({ where: { id }, include: WITH_DATABASES });
  if (!workspace) throw notFound("workspace");
  return workspace;
}

export async function viewWorkspace(services: Services, id: string): Promise<WorkspaceView> {
  return toWorkspaceView(services, await findWorkspace(services.db, id));
}

/** The folder and those above it. A registration covers what is below it, or a subfolder would be a way out. */
export function foldersCovering(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersCovering(parent)];
}
