import type { Place } from "../effects/effect";
import type { ConstraintRule } from "../intent/constraint";
import type { Permission } from "../intent/permission";
import type { IntentSource, StructuredIntent } from "../intent/structured-intent";
import { captureRequest } from "./capture-request";

export const PLACE: Place = { workspace: "/home/dev/project", home: "/home/dev" };

export function capture(rawInput: string, source: IntentSource = "text"): StructuredIntent {
  return captureRequest({ rawInput, source, place: PLACE });
}

/** Each permission in short: "git.push", "release.deploy@staging", "read+write ~/.zshrc". "?" marks one that asks. */
export function grantsOf(rawInput: string, source?: IntentSource): string[] {
  return capture(rawInput, source).permissions.map(({ resource, actions, scope, conditions }) =>
    [
      resource === "process" ? "" : `${actions.join("+")} `,
      scope.join(),
      conditions?.environment ? `@${conditions.environment}` : "",
      conditions?.requiresApproval ? "?" : "",
    ].join(""),
  );
}

/** The rules that are enforced, which leaves out notes. */
export function rulesOf(rawInput: string, source?: IntentSource): ConstraintRule[] {
  return capture(rawInput, source)
    .constraints.map(({ rule }) => rule)
    .filter(({ type }) => type !== "note");
}

export function mayRun(capability: string, conditions?: Permission["conditions"]): Permission {
  return {
    resource: "process",
    actions: ["execute"],
    scope: [capability],
    ...(conditions && { conditions }),
  };
}
