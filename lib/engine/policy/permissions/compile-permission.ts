import type { Permission } from "../../intent/permission";
import { NameSet } from "../matching/name-set";
import { PathSet } from "../matching/path-set";

/** Where a path lies. A workspace or a home inside a temp folder is not `temp`. */
export type Zone = "workspace" | "temp" | "plans" | "worktree" | "elsewhere";

const ZONE_PLACEHOLDERS: ReadonlyMap<string, Zone> = new Map([
  ["$TEMP", "temp"],
  ["$PLANS", "plans"],
  ["$WORKTREES", "worktree"],
]);

export interface CompiledPermission {
  source: Permission;
  /** Milliseconds since the epoch; infinite in a profile. */
  expiresAt: number;
  zones: readonly Zone[];
  paths: PathSet;
  names: NameSet;
  targets: NameSet | undefined;
}

export function compilePermission(source: Permission, expiresAt: number = Infinity): CompiledPermission {
  const isFilesystem = source.resource === "filesystem";
  const targets = source.conditions?.targets;
  return {
    source,
    expiresAt,
    zones: source.scope.flatMap((entry) => ZONE_PLACEHOLDERS.get(entry) ?? []),
    paths: new PathSet(isFilesystem ? source.scope.filter((entry) => !ZONE_PLACEHOLDERS.has(entry)) : []),
    names: new NameSet(isFilesystem ? [] : source.scope),
    targets: targets && new NameSet(targets),
  };
}
