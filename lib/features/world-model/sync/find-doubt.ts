import type { Db, WorldModelRow } from "../../../platform/database/client";
import { readRequest } from "../changes/change-store";
import type { Save } from "./sync-state";

const lastLines = (text: string): string => text.trimEnd().split("\n").slice(-2).join("\n");

/** YAML that breaks off is often valid, with the rest of its rules gone. Deleting the last rule looks the same. */
function looksCutOff(yaml: string, base: string): boolean {
  const ending = lastLines(yaml);
  return base.includes(ending) && !base.trimEnd().endsWith(ending) && !yaml.includes(lastLines(base));
}

/** People raise the version by hand, and a change made elsewhere may later get that very number. */
async function namedItEarly(
  db: Db,
  save: Save,
  { number, version, createdAt }: WorldModelRow,
): Promise<boolean> {
  const last = await db.worldModelChange.findFirst({
    where: { source: "file", status: "applied" },
    orderBy: { id: "desc" },
    select: { request: true, baseNumber: true, newNumber: true },
  });
  if (number === 1 || last?.newNumber === number) return false;
  if (save.at < createdAt) return true;
  return (
    last !== null &&
    last.baseNumber < number &&
    readRequest(last.request).evidence[0]?.stated_version === version
  );
}

/** Why a valid save may not be what its author meant, and so needs a person. `source` is the version that it states. */
export async function findDoubt(
  db: Db,
  save: Save,
  base: WorldModelRow,
  source: WorldModelRow | null,
): Promise<string | undefined> {
  if (looksCutOff(save.yaml, base.yaml))
    return `It ends in the middle of version ${base.version}, as a half-written file would.`;
  if (source && (await namedItEarly(db, save, source)))
    return `It named version ${source.version} before there was one, and so may undo it.`;
  return undefined;
}
