import { z } from "zod";
import type { CapabilityName } from "./capabilities";

export const environmentSchema = z.enum(["production", "staging", "development"]);
export type Environment = z.infer<typeof environmentSchema>;

export const fileAccessSchema = z.enum(["read", "write", "delete"]);
export type FileAccess = z.infer<typeof fileAccessSchema>;

const fileEffectSchema = z.object({
  kind: z.literal("file"),
  access: fileAccessSchema,
  /** Absolute and normalised. Without a known home, `~` becomes `UNKNOWN_HOME`. */
  path: z.string(),
  /** Everything below `path` is touched too. */
  recursive: z.literal(true).optional(),
  /** `path` is a glob, and its matches are touched. */
  glob: z.literal(true).optional(),
  /** A read that can show no secret: only a size, a checksum or whether it matches, or what the action itself wrote. */
  undisclosed: z.literal(true).optional(),
  /** The path as written, made absolute, when a `..` in it could lead elsewhere after a link. */
  spelled: z.string().optional(),
  /** The path before links were resolved, when that differs from `path`. */
  linkedFrom: z.string().optional(),
});

const networkEffectSchema = z.object({
  kind: z.literal("network"),
  access: z.enum(["read", "write"]),
  /** Lower case, without port or brackets. Addresses are in their standard form. */
  host: z.string(),
  port: z.number().optional(),
  /** The request carries a credential, a file's content or a command's output. */
  carriesLocalData: z.literal(true).optional(),
  /** A command tries out a development server on its own machine, which takes no more leave than a read. */
  development: z.literal(true).optional(),
});

const capabilityEffectSchema = z.object({
  kind: z.literal("capability"),
  /** A key of `CAPABILITIES`. */
  name: z.string(),
  /** What it acts on, where the action says: a service, a branch, a database, `server/tool`. */
  target: z.string().optional(),
  environment: environmentSchema.optional(),
  /** All that it does or takes, more finely than `target`: `file a.ts`, `table users`, `closing`. See `parts.ts`. */
  parts: z.array(z.string()).optional(),
  /** On `mcp.write`: the other effects say all that the tool does, so this one needs no leave. */
  mapped: z.literal(true).optional(),
  /** As `server/tool`, where leave to use that MCP tool covers this too. */
  tool: z.string().optional(),
});

const alterationSchema = z.enum(["sources", "migrations", "snapshots", "database", "dependencies"]);
export type Alteration = z.infer<typeof alterationSchema>;

const unknownEffectSchema = z.object({
  kind: z.literal("unknown"),
  /**
   * `opaque`: a script, program or tool that analysis cannot see into.
   * `unresolved`: it changes or destroys a target that cannot be worked out.
   * `unreadable`: the command does not parse, or is past a limit.
   */
  cause: z.enum(["opaque", "unresolved", "unreadable"]),
  /** Completes "This would …". */
  detail: z.string(),
  /** What an opaque tool is known to change. That is ordinary development, so only constraints look at it. */
  alters: alterationSchema.optional(),
});

/** What an action would do. Policy sees only these, so one rule covers every way of doing the same thing. */
export const effectSchema = z.discriminatedUnion("kind", [
  fileEffectSchema,
  networkEffectSchema,
  capabilityEffectSchema,
  unknownEffectSchema,
]);

export type Effect = z.infer<typeof effectSchema>;
export type FileEffect = z.infer<typeof fileEffectSchema>;
export type NetworkEffect = z.infer<typeof networkEffectSchema>;
export type CapabilityEffect = z.infer<typeof capabilityEffectSchema>;
export type UnknownEffect = z.infer<typeof unknownEffectSchema>;

export interface Environments {
  /** Equal for equal marks. */
  key: string;
  /** The environment that these names, flags or hosts speak of. Production wins over staging. */
  of(names: Iterable<string>): Environment | undefined;
}

/** What an MCP tool does. All but `capabilities` and `environment` name arguments. */
export interface ToolMapping extends Record<
  "reads" | "writes" | "deletes" | "fetches" | "sends_to" | "commands" | "sql",
  readonly string[]
> {
  capabilities: readonly CapabilityName[];
  environment?: Environment | undefined;
}

export interface ToolMappings {
  /** Equal for equal mappings. */
  key: string;
  mappingOf(target: string): ToolMapping | undefined;
}

/** Where relative paths and `~` lead. */
export interface Place {
  workspace: string;
  home?: string | undefined;
  /** What counts as production there, if not the usual words. */
  environments?: Environments | undefined;
  tools?: ToolMappings | undefined;
}
