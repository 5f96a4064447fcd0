import { NameSet } from "../policy/matching/name-set";
import { PathSet } from "../policy/matching/path-set";
import { compileCondition } from "./conditions/condition";
import { compileProfilePermission, withoutPlaceholder } from "./placeholders";
import { error, type Fault, type Path } from "./problem";
import type { WorldModelDocument } from "./schema/document";
import { compileStandingGrant } from "./standing-grants";

function attempt(path: Path, compile: () => unknown): Fault[] {
  try {
    compile();
    return [];
  } catch (fault) {
    return [error("schema", path, `${path.join(".")}: ${(fault as Error).message}.`)];
  }
}

function remarksOn(source: string | undefined, path: Path, whose: string): Fault[] {
  if (source === undefined) return [];
  return compileCondition(source).remarks.map(({ severity, message, offset }) => ({
    severity,
    check: "condition",
    path,
    offset,
    message:
      severity === "error"
        ? `${whose} does not compile. ${message}`
        : `${whose} has a doubtful comparison. ${message}`,
  }));
}

/** Tries each condition and pattern by itself, so that a fault has its line. */
export function findUncompilable(document: WorldModelDocument): Fault[] {
  const { invariants, paths, profiles, environments, standing_grants, agent_files } = document;
  const pathList = (patterns: string[] | undefined, ...at: string[]): Fault[] =>
    (patterns ?? []).flatMap((pattern, index) =>
      attempt([...at, index], () => new PathSet([withoutPlaceholder(pattern)])),
    );
  return [
    ...invariants.flatMap(({ id, enforce, exceptions }, index) => [
      ...remarksOn(enforce?.when, ["invariants", index, "enforce", "when"], `The condition of ${id}`),
      ...exceptions.flatMap(({ when }, at) =>
        remarksOn(when, ["invariants", index, "exceptions", at, "when"], `An exception to ${id}`),
      ),
    ]),
    ...Object.entries(paths).flatMap(([name, patterns]) => pathList(patterns, "paths", name)),
    ...pathList(agent_files, "agent_files"),
    ...Object.entries(environments).flatMap(([name, marks]) =>
      attempt(["environments", name], () => new NameSet(marks ?? [])),
    ),
    ...document.mcp_tools.flatMap(({ tools }, index) =>
      attempt(["mcp_tools", index], () => new NameSet(tools)),
    ),
    ...Object.entries(profiles).flatMap(([name, { permissions }]) =>
      permissions.flatMap((permission, index) =>
        attempt(["profiles", name, "permissions", index], () => compileProfilePermission(permission)),
      ),
    ),
    ...standing_grants.flatMap((grant, index) =>
      attempt(["standing_grants", index, "permissions"], () => compileStandingGrant(grant)),
    ),
  ];
}
