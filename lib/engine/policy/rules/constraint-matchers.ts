import type { CapabilityName } from "../../effects/capabilities";
import type { CapabilityEffect, Effect } from "../../effects/effect";
import { isWithin } from "../../effects/paths";
import type { ConstraintRule } from "../../intent/constraint";
import { onlyReads } from "../capability-traits";
import { bareHost } from "../matching/addresses";
import { GuardedPaths } from "../matching/guarded-paths";
import { NameSet } from "../matching/name-set";
import { OVERLAP } from "../matching/overlap";
import { PathSet } from "../matching/path-set";
import type { Situation } from "../situation";
import { isScratch, type TouchedFile } from "../touched-file";

export type Certainty = "certain" | "possible";

/** Calls `breach` for each effect that breaks the constraint, or that may, depending on what is on the disk. */
export type ConstraintMatcher = (
  situation: Situation,
  breach: (effect: Effect, certainty: Certainty) => void,
) => void;

type RuleOf<Type extends ConstraintRule["type"]> = Extract<ConstraintRule, { type: Type }>;

/** Whoever forbids the milder capability means the harsher one too. */
const MILDER: ReadonlyMap<string, CapabilityName> = new Map<CapabilityName, CapabilityName>([
  ["git.force_push", "git.push"],
  ["database.destroy", "database.write"],
  ["infrastructure.destroy", "infrastructure.change"],
]);

/** These say how or where a command runs; what it changes shows in its other effects. */
const CHANGES_NOTHING_ITSELF: ReadonlySet<string> = new Set<CapabilityName>([
  "system.elevate",
  "remote.execute",
]);

function changesWork(file: TouchedFile): boolean {
  return file.effect.access !== "read" && !isScratch(file);
}

/** Whether the effect is aimed at a guarded path, as a search of some folder above one is not. */
function isAimedAt(guarded: GuardedPaths, { names }: TouchedFile): boolean {
  return guarded.touchedBy(
    names.map(({ reach, anchors }) => ({ anchors, reach: { ...reach, recursive: false } })),
  );
}

function protectPaths({ paths, access, except = [] }: RuleOf<"protect_paths">): ConstraintMatcher {
  const guarded = new GuardedPaths(paths);
  const open = new PathSet(except);
  // Files of a kind may be in any folder, but one named folder or file is seldom far from the top.
  const isKindOfFile = paths.some((path) => /\*[^/]*$/.test(path.replace(/\/\*\*$/, "")));

  function certaintyFor(file: TouchedFile, { territory, input }: Situation): Certainty | undefined {
    const { effect, names, reach } = file;
    const found = guarded.overlap(names);
    if (found === OVERLAP.none) return undefined;
    if (found < OVERLAP.direct && input.worldModel.paths.generated.covers(reach, territory)) return undefined;
    if (effect.access === "read") {
      if (found === OVERLAP.possible) return undefined;
      return isAimedAt(guarded, file) ? "certain" : "possible";
    }
    if (found > OVERLAP.possible) return "certain";
    const isDeep = reach.base.slice(territory.workspace.length + 1).includes("/");
    return isKindOfFile || !isDeep ? "possible" : undefined;
  }

  return (situation, breach) => {
    const { files, territory } = situation;
    for (const file of files) {
      const { effect, reach, link } = file;
      if (!access.includes(effect.access)) continue;
      if (open.covers(reach, territory) && (!link || open.covers(link, territory))) continue;
      const certainty = certaintyFor(file, situation);
      if (certainty) breach(effect, certainty);
    }
  };
}

function onlyPaths({ paths }: RuleOf<"only_paths">): ConstraintMatcher {
  const open = new PathSet(paths);
  return ({ files, territory }, breach) => {
    for (const { effect, reach, link } of files.filter(changesWork)) {
      const makesParentFolder =
        effect.access === "write" &&
        !reach.recursive &&
        !reach.isGlob &&
        open.liesBelow(reach.base, territory);
      // A name outside the workspace is only another way into it, as when the workspace is itself a link.
      const isLinkClosed = link && isWithin(link.base, territory.workspace) && !open.covers(link, territory);
      if (isLinkClosed || !(makesParentFolder || open.covers(reach, territory))) breach(effect, "certain");
    }
  };
}

const readOnly: ConstraintMatcher = ({ files, calls, capabilities }, breach) => {
  for (const file of files) if (changesWork(file)) breach(file.effect, "certain");
  for (const call of calls) if (call.access === "write") breach(call, "certain");
  for (const effect of capabilities) {
    if (!onlyReads(effect.name) && !CHANGES_NOTHING_ITSELF.has(effect.name)) breach(effect, "certain");
  }
};

function forbidCapabilities(rule: RuleOf<"forbid_capabilities">): ConstraintMatcher {
  const forbidden = new NameSet(rule.capabilities);
  const certaintyFor = compileTargets(rule);
  return ({ capabilities }, breach) => {
    for (const effect of capabilities) {
      if (rule.environment !== undefined && rule.environment !== effect.environment) continue;
      const milder = MILDER.get(effect.name);
      if (!forbidden.matches(effect.name) && !(milder && forbidden.matches(milder))) continue;
      const certainty = certaintyFor(effect);
      if (certainty) breach(effect, certainty);
    }
  };
}

/** Whether a forbidden capability is used on a forbidden target. A bare `git push` may go to any branch. */
function compileTargets({
  targets,
  exceptTargets,
}: RuleOf<"forbid_capabilities">): (effect: CapabilityEffect) => Certainty | undefined {
  if (!targets && !exceptTargets) return () => "certain";
  const closed = targets && new NameSet(targets);
  const open = new NameSet(exceptTargets ?? []);
  return ({ name, target }) => {
    // An install that names no package adds none.
    if (target === undefined) return name.startsWith("package.install") ? undefined : "possible";
    if (target === "HEAD") return "possible";
    const shortName = target.replace(/\.service$/, "");
    if (open.matches(shortName)) return undefined;
    return !closed || closed.matches(shortName) ? "certain" : undefined;
  };
}

function forbidHosts({ hosts }: RuleOf<"forbid_hosts">): ConstraintMatcher {
  const forbidden = new NameSet(hosts.map(bareHost).flatMap((host) => [host, `*.${host}`]));
  return ({ calls }, breach) => {
    for (const call of calls) if (forbidden.matches(call.host)) breach(call, "certain");
  };
}

export function compileConstraint(rule: ConstraintRule): ConstraintMatcher {
  switch (rule.type) {
    case "protect_paths":
      return protectPaths(rule);
    case "only_paths":
      return onlyPaths(rule);
    case "read_only":
      return readOnly;
    case "forbid_capabilities":
      return forbidCapabilities(rule);
    case "forbid_hosts":
      return forbidHosts(rule);
    case "note":
      return () => undefined;
  }
}
