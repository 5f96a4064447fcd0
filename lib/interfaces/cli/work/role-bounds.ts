import { stat } from "node:fs/promises";
import path from "node:path";
import { covers, isPath, resourceOf } from "../../../engine/plans/resources";
import { ONLY_READS } from "../../../engine/plans/roles";
import type { Brief } from "../../../features/roles/brief";
import { localHost } from "../../../platform/workspace/local-host";
import type { Bounds } from "../run/agent-confinement";

const literally = (name: string): string => name.replace(/[*?[\]{}\\]/g, "\\$&");

const isFolder = (name: string): Promise<boolean> =>
  stat(name).then(
    (found) => found.isDirectory(),
    () => false,
  );

/** The engineer writes what its step owns, and every other role nothing. */
export async function boundsOf({ step, workspace }: Brief, home: string): Promise<Bounds> {
  const named = (step?.owns ?? []).map((owned) => resourceOf(owned, { workspace, home })).filter(isPath);
  const owned = await localHost.resolve(named.map((one) => ({ path: one, followLast: true })));
  if (owned.length === 0) return { constraint: ONLY_READS, replaced: [], commits: false };
  const areFolders = await Promise.all(owned.map(isFolder));
  return {
    constraint: {
      description: "Its step owns only these",
      rule: { type: "only_paths", paths: owned.map(literally) },
      origin: "approver",
    },
    replaced: owned.filter((_, index) => !areFolders[index]),
    commits: owned.some((one) => covers(one, path.join(workspace, ".git"))),
  };
}
