import type { CapabilityName } from "./capabilities";
import type { CapabilityEffect, Effect, Environment, UnknownEffect } from "./effect";
import { excerpt } from "./marks";
import { assertWithin } from "./shell/limits";

/** The effects of one action, each once, in the order in which they were found. */
export class EffectList {
  private readonly byKey = new Map<string, Effect>();

  add(effect: Effect): void {
    const key = keyOf(effect);
    if (this.byKey.has(key)) return;
    assertWithin("effects", this.byKey.size + 1);
    this.byKey.set(key, effect);
  }

  capability(
    name: CapabilityName,
    target?: string,
    environment?: Environment,
    parts: readonly string[] = [],
  ): void {
    const effect: CapabilityEffect = { kind: "capability", name };
    if (target) effect.target = excerpt(target);
    if (environment) effect.environment = environment;
    if (parts.length > 0) effect.parts = parts.map((part) => excerpt(part));
    this.add(effect);
  }

  /** `detail` completes "This would …". */
  unknown(cause: UnknownEffect["cause"], detail: string): void {
    this.add({ kind: "unknown", cause, detail });
  }

  toArray(): Effect[] {
    return [...this.byKey.values()];
  }
}

function keyOf(effect: Effect): string {
  switch (effect.kind) {
    case "file":
      return `${effect.access}${effect.recursive ? "r" : ""}${effect.glob ? "g" : ""}${effect.undisclosed ? "u" : ""}${effect.spelled ?? ""}\0${effect.path}`;
    case "network":
      return `${effect.access} ${effect.host} ${effect.port ?? ""} ${effect.carriesLocalData ?? ""} ${effect.development ?? ""}`;
    case "capability":
      return `${effect.name} ${effect.mapped ?? ""} ${effect.environment ?? ""} ${effect.target ?? ""}\0${effect.parts?.join("\0") ?? ""}`;
    case "unknown":
      return `${effect.cause} ${effect.detail}`;
  }
}
