import { GuardedPaths } from "../policy/matching/guarded-paths";
import { PathSet } from "../policy/matching/path-set";
import type { CompiledPermission } from "../policy/permissions/compile-permission";
import { compileBusinessHours, type BusinessHours } from "./business-hours";
import { DEFAULT_WORLD_MODEL_YAML } from "./default-world-model";
import { readDocument, type WorldModelDocument } from "./document";
import { compileProfilePermission, withoutPlaceholder } from "./placeholders";

export interface Profile {
  description: string | undefined;
  permissions: readonly CompiledPermission[];
}

/** One version of the policy, compiled. It never changes, so share it between judgements. */
export interface WorldModel {
  version: string;
  invariants: readonly { id: string; description: string }[];
  profiles: ReadonlyMap<string, Profile>;
  /** Read these through `approvalRule`. */
  approvals: WorldModelDocument["approvals"];
  paths: {
    temp: PathSet;
    plans: PathSet;
    generated: PathSet;
    secrets: GuardedPaths;
    notSecrets: GuardedPaths;
  };
  businessHours: BusinessHours;
  limits: {
    commandSeconds: number;
    httpSeconds: number;
    outputBytes: number;
    grantSeconds: number;
    cpuSeconds: number;
    memoryBytes: number;
    diskBytes: number;
    processes: number;
    actionsPerIntent: number;
    changedFiles: number;
  };
  checkpoints: { budgetBytes: number; fileBytes: number; workspaceFiles: number; keepDays: number };
  rollsBackViolations: boolean;
}

export class WorldModelError extends Error {
  override readonly name = "WorldModelError";
}

let defaultDocument: WorldModelDocument | undefined;

function compile(document: WorldModelDocument): WorldModel {
  const defaults = (defaultDocument ??= readDocument(DEFAULT_WORLD_MODEL_YAML));
  const paths = (name: keyof WorldModelDocument["paths"]): string[] =>
    (document.paths[name] ?? defaults.paths[name] ?? []).map(withoutPlaceholder);
  const profiles = Object.entries({ ...defaults.profiles, ...document.profiles });
  return {
    version: document.version,
    invariants: document.invariants,
    profiles: new Map(
      profiles.map(([name, { description, permissions }]) => [
        name,
        { description, permissions: permissions.map(compileProfilePermission) },
      ]),
    ),
    approvals: document.approvals,
    paths: {
      temp: new PathSet(paths("temp")),
      plans: new PathSet(paths("plans")),
      generated: new PathSet(paths("generated")),
      secrets: new GuardedPaths(paths("secrets")),
      notSecrets: new GuardedPaths(paths("not_secrets")),
    },
    businessHours: compileBusinessHours(document.business_hours),
    limits: {
      commandSeconds: document.limits.command_seconds,
      httpSeconds: document.limits.http_seconds,
      outputBytes: document.limits.output_bytes,
      grantSeconds: document.limits.grant_seconds,
      cpuSeconds: document.limits.cpu_seconds,
      memoryBytes: document.limits.memory_bytes,
      diskBytes: document.limits.disk_bytes,
      processes: document.limits.processes,
      actionsPerIntent: document.limits.actions_per_intent,
      changedFiles: document.limits.changed_files,
    },
    checkpoints: {
      budgetBytes: document.checkpoints.budget_bytes,
      fileBytes: document.checkpoints.file_bytes,
      workspaceFiles: document.checkpoints.workspace_files,
      keepDays: document.checkpoints.keep_days,
    },
    rollsBackViolations: document.checkpoints.on_violation === "roll_back",
  };
}

/** Validates and compiles a model. Only `version` is required. Throws a `WorldModelError` that says what is wrong. */
export function parseWorldModel(yaml: string): WorldModel {
  try {
    return compile(readDocument(yaml));
  } catch (cause) {
    const fault = cause instanceof Error ? cause.message : String(cause);
    throw new WorldModelError(`The world model is not valid: ${fault}`, { cause });
  }
}

export function hasProfile(model: WorldModel, name: string): boolean {
  return model.profiles.has(name);
}
