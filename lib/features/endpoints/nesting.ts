import { LIMITS } from "../../engine/limits";

/** What an endpoint gives is held to the depth of a request's body. */
export function isNestedTooDeeply(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  return (
    depth > LIMITS.jsonDepth || Object.values(value).some((member) => isNestedTooDeeply(member, depth + 1))
  );
}
