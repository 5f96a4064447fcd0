import { CAPABILITIES, isCapabilityName } from "@/lib/engine/effects/capabilities";
import type { Effect } from "@/lib/engine/effects/effect";
import { describeEffect } from "@/lib/engine/policy/describe-effect";

/** How much an approver needs to know of it. */
function weightOf(effect: Effect): number {
  switch (effect.kind) {
    case "capability":
      if (effect.environment === "production") return 6;
      return isCapabilityName(effect.name) && CAPABILITIES[effect.name].risk === "low" ? 0 : 5;
    case "file":
      return { read: 1, write: 2, delete: 4 }[effect.access];
    case "network":
      return effect.access === "write" ? 3 : 1;
    case "unknown":
      return effect.cause === "opaque" ? 1 : 4;
  }
}

/** Each completes "This would …". The weightiest comes first. */
export function effectPhrases(effects: readonly Effect[], workspace: string): string[] {
  const sorted = effects.toSorted((a, b) => weightOf(b) - weightOf(a));
  return [...new Set(sorted.map((effect) => describeEffect(effect, workspace)))];
}
