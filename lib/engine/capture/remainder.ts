import type { FileAccess } from "../effects/effect";
import type { ConstraintRule } from "../intent/constraint";
import { LIMITS } from "../limits";
import { NameSet } from "../policy/matching/name-set";
import type { Occurrence } from "./find-operations";

type RuleOf<Type extends ConstraintRule["type"]> = Extract<ConstraintRule, { type: Type }>;

/** What a follow-up asks for or allows, gathered once for all the constraints. */
export interface Wishes {
  changesSomething: boolean;
  editsAnywhere: boolean;
  /** Entries of the form `access path`, each path `bare`. */
  paths: Set<string>;
  /** The same paths, as a rule would hold them. */
  named: { kind: FileAccess; path: string }[];
  /** Files that a change is to be made in, which widens an "only" but opens nothing that is protected. */
  destinations: string[];
  packages: string[];
  hosts: Set<string>;
  operations: Occurrence[];
}

export function bare(path: string): string {
  return path.replace(/^\*\*\/|\/(?:\*\*)?$/g, "");
}

/** What a follow-up leaves of a rule: the very same rule, a narrower one, or nothing. */
export function remainderOf(rule: ConstraintRule, wishes: Wishes): ConstraintRule | undefined {
  switch (rule.type) {
    case "read_only":
      return wishes.changesSomething ? undefined : rule;
    case "protect_paths":
      return ofProtectedPaths(rule, wishes);
    case "only_paths": {
      if (wishes.editsAnywhere) return undefined;
      const changed = wishes.named.filter(({ kind }) => kind !== "read").map(({ path }) => path);
      const added = [...changed, ...wishes.destinations].filter((path) => !liesIn(path, rule.paths));
      return added.length === 0 ? rule : { ...rule, paths: joined(rule.paths, added) };
    }
    case "forbid_capabilities":
      return ofCapabilities(rule, wishes);
    case "forbid_hosts": {
      const hosts = rule.hosts.filter((host) => !wishes.hosts.has(host));
      if (hosts.length === rule.hosts.length) return rule;
      return hosts.length === 0 ? undefined : { ...rule, hosts };
    }
    case "note":
      return rule;
  }
}

function ofProtectedPaths(rule: RuleOf<"protect_paths">, wishes: Wishes): ConstraintRule | undefined {
  // Leave to delete is none to rewrite, and only leave to read opens what was not even to be read.
  const needed = rule.access.includes("read") ? "read" : rule.access.includes("write") ? "write" : "delete";
  if (rule.paths.every((path) => wishes.paths.has(`${needed} ${bare(path)}`))) return undefined;
  const { except = [] } = rule;
  const opened = wishes.named.filter(
    ({ kind, path }) => kind === needed && liesIn(path, rule.paths) && !liesIn(path, except),
  );
  return opened.length === 0
    ? rule
    : {
        ...rule,
        except: joined(
          except,
          opened.map(({ path }) => path),
        ),
      };
}

function ofCapabilities(rule: RuleOf<"forbid_capabilities">, wishes: Wishes): ConstraintRule | undefined {
  // The first is what the ban was about: "restart the pods" does not take back "don't deploy".
  const [subject] = rule.capabilities;
  const asked = wishes.operations.filter(
    ({ capability, needs = [], environment }) =>
      (rule.environment === undefined || rule.environment === environment) &&
      [
        capability,
        ...needs.filter((name) => name !== "release.deploy"),
        capability.replace(/\..*/, ".*"),
        rule.environment && "*",
      ].some((name) => name === subject),
  );
  const isAboutPackages = subject === "package.install";
  const named = isAboutPackages ? wishes.packages : asked.flatMap(({ targets = [] }) => targets);
  if (asked.length === 0 && named.length === 0) return rule;

  if (rule.targets && !rule.targets.includes("*")) {
    // "Now push it" does not take back "don't push to main".
    const targets = rule.targets.filter((target) => !named.includes(target));
    if (targets.length === rule.targets.length) return rule;
    return targets.length === 0 ? undefined : { ...rule, targets };
  }
  if (named.length > 0 && (isAboutPackages || rule.exceptTargets)) {
    const added = named.filter((name) => !rule.exceptTargets?.includes(name));
    return added.length === 0 ? rule : { ...rule, exceptTargets: joined(rule.exceptTargets ?? [], added) };
  }
  if (rule.exceptTargets && !isAboutPackages) return rule;
  const sparesProduction =
    rule.environment === undefined &&
    asked.every(({ environment }) => environment !== undefined && environment !== "production");
  return sparesProduction ? { ...rule, environment: "production" } : undefined;
}

/** By their spelling alone. */
function liesIn(path: string, patterns: readonly string[]): boolean {
  const folders = patterns.map((pattern) =>
    pattern === "." ? "*" : `${pattern.startsWith("**/") ? "*" : ""}/${bare(pattern)}/*`,
  );
  return new NameSet(folders).matches(`/${bare(path)}/`);
}

function joined(earlier: readonly string[], later: readonly string[]): string[] {
  return [...new Set([...earlier, ...later])].slice(0, LIMITS.listItems);
}
