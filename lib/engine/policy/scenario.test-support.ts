import type { Action } from "../action";
import type { CapabilityName } from "../effects/capabilities";
import type { CapabilityEffect, Effect, FileAccess, FileEffect, NetworkEffect } from "../effects/effect";
import type { Constraint, ConstraintRule } from "../intent/constraint";
import type { Grant, Permission } from "../intent/permission";
import { DEFAULT_WORLD_MODEL_YAML } from "../world-model/default-world-model";
import { parseWorldModel, type WorldModel } from "../world-model/world-model";
import { judge } from "./judge";
import type { Facts, JudgedAgent, JudgedIntent, Judgement } from "./judgement";

export const HOME = "/home/dev";
export const WORKSPACE = "/home/dev/project";
/** A Wednesday. */
export const NOW = "2026-03-04T10:00:00Z";

const DEFAULT_MODEL = parseWorldModel(DEFAULT_WORLD_MODEL_YAML);

export interface Scenario extends Partial<JudgedIntent>, Partial<JudgedAgent>, Partial<Facts> {
  action?: Action;
  worldModel?: WorldModel;
}

/** Judges effects for a `coding` agent under an approved intent, unless the scenario says otherwise. */
export function judged(effects: Effect | Effect[], scenario: Scenario = {}): Judgement {
  return judge({
    action: scenario.action ?? { type: "command_execution", parameters: { command: "true" } },
    effects: [effects].flat(),
    intent: {
      status: "approved",
      halted: false,
      workspace: WORKSPACE,
      constraints: [],
      grants: [],
      expectedBehavior: [],
      ...scenario,
    },
    agent: { profile: "coding", mode: "enforce", home: HOME, ...scenario },
    worldModel: scenario.worldModel ?? DEFAULT_MODEL,
    facts: { now: NOW, secretRead: false, ...scenario },
  });
}

/** The decision and the rule of its first reason, such as "ask intent.not_granted". */
export function ruling(effects: Effect | Effect[], scenario: Scenario = {}): string {
  const { decision, reasons } = judged(effects, scenario);
  return `${decision} ${reasons[0]?.rule ?? ""}`.trim();
}

/** A path with `*` is a glob, and one that ends in `/` is recursive. */
export function file(access: FileAccess, path: string, more: Partial<FileEffect> = {}): FileEffect {
  const absolute = path.startsWith("/")
    ? path
    : path.startsWith("~")
      ? HOME + path.slice(1)
      : `${WORKSPACE}/${path}`;
  return {
    kind: "file",
    access,
    path: absolute.replace(/(\/\.)?\/$/, "") || "/",
    ...(path.endsWith("/") && { recursive: true }),
    ...(path.includes("*") && { glob: true }),
    ...more,
  };
}

export function call(
  access: NetworkEffect["access"],
  host: string,
  more: Partial<NetworkEffect> = {},
): NetworkEffect {
  return { kind: "network", access, host, ...more };
}

export function capability(name: CapabilityName, more: Partial<CapabilityEffect> = {}): CapabilityEffect {
  return { kind: "capability", name, ...more };
}

export function constraint(rule: ConstraintRule): Constraint {
  return { description: "as the user said", rule, origin: "request" };
}

export function grant(
  resource: Permission["resource"],
  actions: Permission["actions"],
  scope: string,
  conditions?: Permission["conditions"],
): Grant {
  return { resource, actions, scope: [scope], conditions, expiresAt: "2026-04-01T00:00:00Z" };
}
