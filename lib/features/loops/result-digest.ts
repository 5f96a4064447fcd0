import { createHash } from "node:crypto";
import { steadyResult } from "../../engine/loops/steady";

/** Members that differ between two calls with the same outcome. */
const UNSTEADY = /^(?:_meta|duration(?:_?ms|_?seconds)?|totalDurationMs|toolTelemetry|tool_telemetry)$/i;

/** Equal for two results that tell the agent the same. */
export function resultDigestOf(result: unknown): string {
  const hash = createHash("sha256");
  function add(value: unknown): void {
    if (typeof value !== "object" || value === null) {
      hash.update(typeof value === "string" ? steadyResult(value) : String(value)).update("\0");
      return;
    }
    for (const [name, member] of Object.entries(value)) if (!UNSTEADY.test(name)) add(member);
  }
  add(result);
  return hash.digest("hex");
}
