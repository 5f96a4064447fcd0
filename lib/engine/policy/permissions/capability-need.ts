import { posix } from "node:path";
import type { CapabilityEffect } from "../../effects/effect";
import { PART } from "../../effects/parts";
import { traitsOf } from "../capability-traits";
import { NameSet } from "../matching/name-set";
import type { CompiledPermission } from "./compile-permission";
import type { Exclusion, Need } from "./need";

const PRODUCTION: Exclusion = {
  rule: "profile.production",
  because: "and only a grant that names production covers that",
  suggestion: "Use a development or staging target, or wait for a person to approve it.",
};

/** Leave to force-push means the requester's own branch, unless it names a shared one. */
export const USUAL_SHARED_BRANCHES: readonly string[] = ["main", "master", "trunk", "develop", "production"];
const USUALLY_SHARED = new NameSet(USUAL_SHARED_BRANCHES);

/** The parts that an effect states, or else the one that its name and target imply. */
export function partsOf(
  { name, target = "", parts }: CapabilityEffect,
  shared: NameSet = USUALLY_SHARED,
): readonly string[] {
  if (parts) return parts;
  if (name === "git.push" && !shared.matches(target)) return [PART.workingBranch];
  if (name === "process.kill" && /^\d*$/.test(target)) return [PART.processById];
  if (name === "git.discard") return [PART.workingTree];
  if (name === "forge.merge") return [PART.unnumbered];
  if (name === "forge.write") return [PART.creating];
  return name === "package.install_global" ? [PART.installation] : [];
}

/**
 * For a standing grant. A request's "push" means the branch in hand, but a grant that lasts for months may meet a
 * shared one checked out.
 */
export function withBranchUnassumed(effect: CapabilityEffect): CapabilityEffect {
  const isUnnamed = effect.name === "git.push" && !effect.parts && (effect.target?.includes("…") ?? true);
  return isUnnamed ? { ...effect, parts: [PART.unnamedBranch] } : effect;
}

/** A forge command that names no repository acts on the workspace's own, which is taken to be the granted one. */
function coversParts(
  { targets, source }: CompiledPermission,
  effect: CapabilityEffect,
  shared: NameSet,
): boolean {
  const parts = partsOf(effect, shared);
  const isInGrantedRepository = (part: string): boolean | undefined =>
    effect.target === undefined
      ? source.conditions?.targets?.some((granted) => granted.startsWith(PART.inRepository(part, "")))
      : targets?.matches(PART.inRepository(part, effect.target));
  return (
    parts.length > 0 &&
    parts.every(
      (part) => targets?.matches(part) || (effect.name === "forge.write" && isInGrantedRepository(part)),
    )
  );
}

/** A permission with targets does not cover an effect that names no target or part, which could be any. */
function coversTarget(permission: CompiledPermission, effect: CapabilityEffect, shared: NameSet): boolean {
  const { targets } = permission;
  const { name, target } = effect;
  if (targets === undefined) return !(name === "git.force_push" && shared.matches(target ?? ""));
  if (coversParts(permission, effect, shared)) return true;
  if (target === undefined) return false;
  const shortName = name === "secret.read" ? posix.basename(target) : target.replace(/\.service$/, "");
  return targets.matches(target) || targets.matches(shortName);
}

function coversTool({ source, names }: CompiledPermission, { name, target = "" }: CapabilityEffect): boolean {
  if (name !== "mcp.read" && name !== "mcp.write") return false;
  const action = name === "mcp.read" ? "read" : "write";
  return (source.actions.includes(action) || source.actions.includes("execute")) && names.matches(target);
}

/** What is critical is covered only by its own name, never by a glob. */
export function capabilityNeed(effect: CapabilityEffect, shared: NameSet = USUALLY_SHARED): Need {
  const traits = traitsOf(effect.name);
  const inProduction = effect.environment === "production";
  const risk = inProduction ? traits.riskInProduction : traits.risk;
  return {
    effect,
    risk,
    reversible: traits.reversible,
    environment: effect.environment,
    beyondProfile: inProduction ? PRODUCTION : undefined,
    isMetBy(permission) {
      const { source, names } = permission;
      if (effect.tool !== undefined) {
        const use = capabilityNeed({ kind: "capability", name: "mcp.write", target: effect.tool }, shared);
        if (use.isMetBy(permission)) return true;
      }
      if (source.resource === "api")
        return coversTool(permission, effect) && coversTarget(permission, effect, shared);
      if (source.resource !== "process" || !source.actions.includes("execute")) return false;
      const isNamed = risk === "critical" ? names.names(effect.name) : names.matches(effect.name);
      return isNamed && coversTarget(permission, effect, shared);
    },
  };
}
