import { parseDocument } from "yaml";
import { z } from "zod";
import { permissionSchema } from "../intent/permission";
import { nameSchema, pathSchema } from "../text";
import { businessHoursSchema } from "./business-hours";

const GIB = 2 ** 30;
const YEAR_SECONDS = 366 * 86_400;
/** The longest wait that a timer can hold. */
const TIMER_SECONDS = 2_147_483;

const invariantSchema = z.object({
  id: nameSchema,
  description: z.string().min(1),
  enforce: z.never("conditions are not supported by this release, so it would not be enforced").optional(),
});

const approvalSchema = z.strictObject({
  mode: z.enum(["automatic", "people", "rejected"]).optional(),
  quorum: z.int().min(1).max(100).optional(),
  separate_duties: z.boolean().optional(),
  owner_may_approve: z.boolean().optional(),
  intent_expiry_seconds: z.number().positive().max(YEAR_SECONDS).default(86_400),
  action_expiry_seconds: z.number().positive().max(YEAR_SECONDS).default(3600),
});

const pathList = z.array(pathSchema).optional();

/** Unknown sections are left alone. Inside a section of policy an unknown key is refused, as it may be a typo. */
const documentSchema = z.object({
  version: z.string('must be quoted, such as "1.0"').regex(/^\d+(\.\d+)*$/, "must be a dotted number"),
  schema_version: z
    .string('must be quoted, such as "1.0"')
    .regex(/^1(\.\d+)*$/, "is not one that this release can read")
    .default("1.0"),
  invariants: z
    .array(invariantSchema)
    .superRefine((invariants, context) => {
      const seen = new Set<string>();
      for (const [index, { id }] of invariants.entries()) {
        if (seen.has(id))
          context.addIssue({ code: "custom", path: [index, "id"], message: `${id} is used twice` });
        seen.add(id);
      }
    })
    .default([]),
  profiles: z
    .record(
      nameSchema,
      z.strictObject({ description: z.string().optional(), permissions: z.array(permissionSchema.strict()) }),
    )
    .default({}),
  approvals: z
    .strictObject({
      low: approvalSchema.prefault({}),
      medium: approvalSchema.prefault({}),
      high: approvalSchema.prefault({}),
      critical: approvalSchema.prefault({}),
    })
    .prefault({}),
  paths: z
    .strictObject({
      temp: pathList,
      plans: pathList,
      secrets: pathList,
      not_secrets: pathList,
      generated: pathList,
    })
    .default({}),
  business_hours: businessHoursSchema.prefault({}),
  limits: z
    .strictObject({
      command_seconds: z.number().positive().max(TIMER_SECONDS).default(300),
      http_seconds: z.number().positive().max(TIMER_SECONDS).default(30),
      output_bytes: z.int().positive().default(1_048_576),
      grant_seconds: z.number().positive().max(YEAR_SECONDS).default(86_400),
      cpu_seconds: z.int().positive().default(1800),
      memory_bytes: z
        .int()
        .positive()
        .default(8 * GIB),
      disk_bytes: z
        .int()
        .positive()
        .default(10 * GIB),
      processes: z.int().positive().default(1024),
      actions_per_intent: z.int().positive().default(1_000_000),
      changed_files: z.int().positive().default(250_000),
    })
    .prefault({}),
  checkpoints: z
    .strictObject({
      budget_bytes: z
        .int()
        .positive()
        .default(10 * GIB),
      file_bytes: z
        .int()
        .positive()
        .max(GIB)
        .default(GIB / 8),
      workspace_files: z.int().positive().default(250_000),
      keep_days: z.number().positive().default(14),
      on_violation: z.enum(["roll_back", "keep"]).default("roll_back"),
    })
    .prefault({}),
});

export type WorldModelDocument = z.infer<typeof documentSchema>;

/** Reads and validates the YAML. What it throws says where the fault is. */
export function readDocument(yaml: string): WorldModelDocument {
  const parsed = parseDocument(yaml, { merge: true });
  const [syntaxError] = parsed.errors;
  if (syntaxError) throw new Error(syntaxError.message.replace(/:?\n[^]*/, ""));

  const result = documentSchema.safeParse(parsed.toJS());
  if (result.success) return result.data;
  const faults = result.error.issues.map(
    ({ path, message }) => `${path.join(".") || "top level"}: ${message}`,
  );
  throw new Error(faults.slice(0, 5).join("; "));
}
