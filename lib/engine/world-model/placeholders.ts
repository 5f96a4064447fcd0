import type { Permission } from "../intent/permission";
import {
  compilePermission,
  type CompiledPermission,
  type Zone,
} from "../policy/permissions/compile-permission";

// Only the world model has placeholders. In a grant or a constraint, `$HOME` is a folder in the workspace.
const ZONES: ReadonlyMap<string, Zone> = new Map([
  ["$TEMP", "temp"],
  ["$PLANS", "plans"],
  ["$WORKTREES", "worktree"],
]);

/** The same path as a grant would write it. */
export function withoutPlaceholder(pattern: string): string {
  const plain = pattern.replace(/^\$HOME(?=\/|$)/, "~").replace(/^\$WORKSPACE(?=\/|$)/, ".");
  if (!plain.startsWith("$")) return plain;
  throw new Error(
    `${pattern}: a path may start with $WORKSPACE or $HOME, and the other placeholders stand alone`,
  );
}

export function compileProfilePermission(permission: Permission): CompiledPermission {
  if (permission.resource !== "filesystem") return compilePermission(permission, Infinity);
  const scope = permission.scope.filter((entry) => !ZONES.has(entry)).map(withoutPlaceholder);
  const zones = permission.scope.flatMap((entry) => ZONES.get(entry) ?? []);
  return { ...compilePermission({ ...permission, scope }, Infinity), source: permission, zones };
}
