import { CAPABILITIES, isCapabilityName } from "@/lib/engine/effects/capabilities";
import type { Permission } from "@/lib/engine/intent/permission";

/** Whether a permission is known to allow something lasting. A glob over capabilities is taken to. */
export function allowsLastingChange({ resource, actions, scope }: Permission): boolean {
  if (resource === "process")
    return scope.some((name) => !isCapabilityName(name) || !CAPABILITIES[name].reversible);
  if (resource === "filesystem")
    return actions.includes("delete") && scope.some((path) => /^[/~]|^\.\./.test(path));
  return actions.some((action) => action !== "read");
}
