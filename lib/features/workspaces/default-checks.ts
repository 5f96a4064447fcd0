import { posix } from "node:path";
import { z } from "zod";
import { checkSchema, mergeChecks, type Check } from "../../engine/intent/check";
import type { StructuredIntent } from "../../engine/intent/structured-intent";
import type { Db } from "../../platform/database/client";
import { readJson } from "../use-case/stored-json";
import { foldersCovering } from "./workspaces";

/** The same check, for an intent that works below the folder that it was written for. */
function anchoredTo(folder: string, check: Check): Check {
  const anchor = (path: string): string => (path.startsWith("~") ? path : posix.resolve(folder, path));
  if (check.type === "command") return { ...check, cwd: anchor(check.cwd ?? ".") };
  return check.type === "file" ? { ...check, path: anchor(check.path) } : check;
}

/** Adds the checks of the nearest registered folder that has any. A remote agent's folders are not this machine's. */
export async function withDefaultChecks(
  db: Db,
  structured: StructuredIntent,
  { realWorkspace, agent }: { realWorkspace: string; agent: { location: string } },
): Promise<StructuredIntent> {
  if (agent.location !== "local") return structured;
  const nearest = await db.workspace.findFirst({
    where: { path: { in: foldersCovering(realWorkspace) }, checks: { not: "[]" } },
    orderBy: { path: "desc" },
  });
  if (!nearest) return structured;
  const defaults = readJson(z.array(checkSchema), nearest.checks).map((check) =>
    nearest.path === realWorkspace ? check : anchoredTo(nearest.path, check),
  );
  return { ...structured, checks: mergeChecks(structured.checks, defaults) };
}
