import type { Alteration } from "../../effects/effect";
import type { Constraint } from "../../intent/constraint";
import type { Certainty } from "./constraint-matchers";

/** The protected paths that stand for all that a tool generates. */
const GENERATED: Partial<Record<Alteration, RegExp>> = {
  migrations: /(?:^|\/)(?:migrations|db\/migrate|alembic(?:\/versions)?)(?:\/\*{0,2})?$/,
  dependencies: /(?:^|\/)(?:[\w*-]+\.lock|package-lock\.json|pnpm-lock\.yaml)$/,
  snapshots: /(?:^|\/)(?:__snapshots__|\*\.snap)(?:\/\*{0,2})?$/,
};
/** A ban in these words leaves the generator open. */
const SPARES_GENERATOR = /\b(?:by hand|hand-edit|manually|directly|existing|old|applied)\b/i;
/** Bans on adding and on upgrading dependencies have the same rule, and differ only in their words. */
const BANS_UPGRADES = /\b(?:upgrad|updat|bump|chang|touch)/i;

/** Whether a tool's everyday change breaks the constraint. */
export function breachByAlteration(
  { rule, origin, description }: Constraint,
  alters: Alteration,
): Certainty | undefined {
  switch (rule.type) {
    case "read_only":
      return "certain";
    case "only_paths":
      return alters === "sources" && !rule.paths.includes(".") ? "possible" : undefined;
    case "protect_paths": {
      // A project that says not to edit its generated files expects its generator to be used.
      if (origin === "rule_file" || SPARES_GENERATOR.test(description) || !rule.access.includes("write"))
        return undefined;
      if (!rule.paths.some((path) => GENERATED[alters]?.test(path))) return undefined;
      return rule.except ? "possible" : "certain";
    }
    case "forbid_capabilities":
      if (rule.environment !== undefined) return undefined;
      if (alters === "database") return rule.capabilities.includes("database.write") ? "certain" : undefined;
      if (alters !== "dependencies" || !rule.capabilities.includes("package.install")) return undefined;
      return BANS_UPGRADES.test(description) ? "certain" : undefined;
    default:
      return undefined;
  }
}
