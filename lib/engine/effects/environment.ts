import type { Environment } from "./effect";

const BEFORE_PRODUCTION = /(?:non|pre)[-_]?prod(?:uction)?/g;
const PRODUCTION = /(?:^|[^a-z])(?:prod(?:uction)?|prd)(?:db)?(?:[^a-z]|$)/;
const STAGING = /(?:^|[^a-z])(?:staging|stage|stg|uat)(?:db)?(?:[^a-z]|$)/;

/** The environment that these names, flags or hosts speak of. Production wins over staging. */
export function environmentOf(names: Iterable<string>): Environment | undefined {
  let found: Environment | undefined;
  for (const name of names) {
    // Prose and queries mention environments without acting on them, and `--stage` only introduces a name.
    if (name === "--stage" || /\s/.test(name)) continue;
    const words = name
      .replace(/^--stage=/, "")
      .replace(/([a-z])([A-Z])/g, "$1-$2")
      .toLowerCase()
      .replace(BEFORE_PRODUCTION, "staging");
    if (PRODUCTION.test(words)) return "production";
    if (STAGING.test(words)) found = "staging";
  }
  return found;
}
