import type { Services } from "../services";
import { foldersCovering, urlOf } from "./workspaces";

export interface RegisteredDatabase {
  id: string;
  name: string;
  /** With its password. */
  url: string;
}

/** Those registered for this folder and for every folder above it, oldest first. */
export async function databasesOf(services: Services, realWorkspace: string): Promise<RegisteredDatabase[]> {
  const rows = await services.db.database.findMany({
    where: { workspace: { path: { in: foldersCovering(realWorkspace) } } },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => ({ id: row.id, name: row.name, url: urlOf(services, row) }));
}
