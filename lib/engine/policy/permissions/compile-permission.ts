import type { Permission } from "../../intent/permission";
import { NameSet } from "../matching/name-set";
import { PathSet } from "../matching/path-set";

/** Where a path lies. A workspace or a home inside a temp folder is not `temp`. */
export type Zone = "workspace" | "temp" | "plans" | "worktree" | "elsewhere";

export interface CompiledPermission {
  source: Permission;
  /** Milliseconds since the epoch; infinite in a profile. */
  expiresAt: number;
  /** Covered besides `paths`. Only a profile has any. */
  zones: readonly Zone[];
  paths: PathSet;
  names: NameSet;
  targets: NameSet | undefined;
}

export function compilePermission(source: Permission, expiresAt: number): CompiledPermission {
  const isFilesystem = source.resource === "filesystem";
  const targets = source.conditions?.targets;
  return {
    source,
    expiresAt,
    zones: [],
    paths: new PathSet(isFilesystem ? source.scope : []),
    names: new NameSet(isFilesystem ? [] : source.scope),
    targets: targets && new NameSet(targets),
  };
}
