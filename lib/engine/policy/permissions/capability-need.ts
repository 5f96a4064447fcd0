import { posix } from "node:path";
import type { CapabilityEffect } from "../../effects/effect";
import { traitsOf } from "../capability-traits";
import { literalReach } from "../matching/path-shape";
import type { Situation, UsedCapability } from "../situation";
import type { TouchedFile } from "../touched-file";
import type { CompiledPermission } from "./compile-permission";
import { coversFile } from "./file-need";
import type { Exclusion, Need } from "./need";

const PRODUCTION: Exclusion = {
  rule: "profile.production",
  because: "and only a grant that names production covers that",
  suggestion: "Use a development or staging target, or wait for a person to approve it.",
};

/** A permission with targets does not cover an effect that names none, which could be any. */
function coversTarget({ targets }: CompiledPermission, { effect, file }: UsedCapability): boolean {
  if (targets === undefined) return true;
  if (effect.target === undefined) return false;
  const shortName = file ? posix.basename(effect.target) : effect.target.replace(/\.service$/, "");
  return targets.matches(effect.target) || targets.matches(shortName);
}

function coversTool({ source, names }: CompiledPermission, { name, target = "" }: CapabilityEffect): boolean {
  if (name !== "mcp.read" && name !== "mcp.write") return false;
  const action = name === "mcp.read" ? "read" : "write";
  return (source.actions.includes(action) || source.actions.includes("execute")) && names.matches(target);
}

/** Leave to read `.env` by name is leave to read that secret. Leave to read the folder around it is not. */
function namesSecret(permission: CompiledPermission, file: TouchedFile, situation: Situation): boolean {
  const { territory, input } = situation;
  return (
    coversFile(permission, file, situation) &&
    permission.paths
      .covering(file.reach, territory)
      .some(({ base }) =>
        input.worldModel.paths.secrets.covers({
          reach: literalReach(base.toLowerCase()),
          anchors: territory.folded,
        }),
      )
  );
}

/** What is critical is covered only by its own name, never by a glob. */
export function capabilityNeed(used: UsedCapability, situation: Situation): Need {
  const { effect, file } = used;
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
      switch (source.resource) {
        case "process": {
          const isNamed = risk === "critical" ? names.names(effect.name) : names.matches(effect.name);
          return isNamed && source.actions.includes("execute") && coversTarget(permission, used);
        }
        case "api":
          return coversTool(permission, effect) && coversTarget(permission, used);
        case "filesystem":
          return file !== undefined && namesSecret(permission, file, situation);
        case "network":
          return false;
      }
    },
  };
}
