import { z } from "zod";

const count = z.number();
const names = z.array(z.string());
const optionalText = z.string().optional();
const snapshotSchema = z.object({ id: z.string(), version: z.string() }).optional();

export const HEALTH_DAYS = 30;

/** Activity is that of the last `days`. */
export const memoryHealthSchema = z.object({
  id: z.string(),
  generatedAt: z.string(),
  days: count,
  version: z.string(),
  lastUpdated: z.string(),
  statistics: z.object({
    invariants: count,
    enforced: count,
    builtIn: count,
    /** Invariants in prose, with and without a current attestation. */
    attested: count,
    unattested: count,
    domains: names,
    exceptions: count,
    expiredExceptions: count,
    standingGrants: count,
    lastChange: z.object({ id: z.string(), ref: z.string(), summary: z.string() }).optional(),
  }),
  writeActivity: z.object({
    requests: count,
    approved: count,
    /** Applied at once from the watched file. */
    unapproved: count,
    /** By a person, and by one of the first three phases. */
    rejected: count,
    refused: z.array(z.object({ code: z.string(), count })),
    pending: count,
    /** Expired, withdrawn or overtaken. */
    lapsed: count,
    added: names,
    modified: names,
    deprecated: names,
    /** Left out by a restore or a whole new text, without being deprecated. */
    removed: names,
  }),
  snapshots: z.object({
    total: count,
    oldest: snapshotSchema,
    latest: snapshotSchema,
    retentionDays: count,
    maxSnapshots: count,
    rollbackTests: count,
    rollbackTestsPassed: count,
  }),
  hiddenState: z.object({
    /** Absent until a scan has finished. */
    lastAudit: z
      .object({
        id: z.string(),
        at: z.string(),
        agents: count,
        violations: count,
        /** The share of those agents that had no finding. Absent when none had acted. */
        compliance: z.number().optional(),
      })
      .optional(),
    nextAudit: z.string(),
    accessLogEntries: count,
  }),
  /** A verdict counts as a read by whoever asked for it. Violations are those of the last audit. */
  accessPatterns: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      kind: z.enum(["agent", "person", "system"]),
      reads: count,
      writes: count,
      violations: count,
    }),
  ),
  evidenceQuality: z.object({ requests: count, withEvidence: count, types: names, rejected: count }),
  governance: z.object({
    approvers: names,
    quorum: count,
    reviewFrequency: z.string(),
    escalation: z.string(),
    /** How many channels an escalation would reach. */
    escalationChannels: count,
    /** Of the model in force, validated for this report as it is on every write. */
    schemaValidation: z.object({ valid: z.boolean(), warnings: count, firstError: optionalText }),
  }),
});
export type MemoryHealth = z.infer<typeof memoryHealthSchema>;
