import { z } from "zod";
import { EMERGENCY_GRANT_SECONDS } from "../../access/standing";
import { REPEATED_VIOLATIONS, VIOLATION_DAYS } from "../../weigh-risk";

const days = (usual: number, least = 1): z.ZodDefault<z.ZodNumber> =>
  z.number().min(least).max(36_500).default(usual);
const always = z.boolean().default(true).describe("Always so. False is ignored, with a warning.");

export const policiesSchema = z.object({
  memory_write: z
    .object({
      approval_required: always,
      evidence_required: always,
      snapshot_before_change: always,
      quorum: z.int().min(1).max(100).default(1).describe("How many managers or admins approve a change."),
      expiry_days: days(7).describe("How long a change waits for them."),
      back_test_days: z.int().min(1).max(400).default(30),
      exception_days: days(90).describe("How long an exception lasts that is proposed without an expiry."),
    })
    .prefault({}),
  snapshot_retention: z
    .object({
      max_snapshots: z.int().min(1).default(100),
      retention_days: days(365),
      archive_after_days: days(90),
    })
    .prefault({}),
  invariant_compliance: z
    .object({
      audit_frequency: z.enum(["daily", "weekly", "monthly"]).default("weekly"),
      non_compliance_escalation: z.enum(["immediate", "report_only"]).default("immediate"),
      attestation_days: days(365).describe("How long an attestation stands."),
    })
    .prefault({}),
  suggestions: z
    .object({
      after_approvals: z
        .int()
        .min(0)
        .max(200)
        .default(5)
        .describe("Like approvals that it takes. 0 is never."),
      within_days: days(30),
      grant_days: days(90).describe("How long a suggested grant would last."),
    })
    .prefault({}),
  risk: z
    .object({
      violation_days: days(VIOLATION_DAYS).describe(
        "How long a violation raises the risk of its agent's requests.",
      ),
      repeated_violations: z
        .int()
        .min(1)
        .default(REPEATED_VIOLATIONS)
        .describe("From this many, everyday work asks too."),
      emergency_grant_seconds: z.int().min(1).max(86_400).default(EMERGENCY_GRANT_SECONDS),
    })
    .prefault({}),
});

export const retentionSchema = z.object({
  content_days: days(400).describe("Requests, actions and reasons, from their intent's end. The facts stay."),
  outputs_days: days(400).describe("What actions printed, and the monitor's readings."),
  sign_ins_days: days(400).describe("The addresses from which people signed in."),
  archive_after_days: days(90).describe("When the content of events moves into compressed archives."),
  deliveries_days: days(30).describe("Messages to channels, and what became of them."),
  spans_days: days(90).describe(
    "Reported and imported spans and artifacts, from when their trace last grew.",
  ),
  back_tests_days: days(7).describe("Back-tests of drafts that were never submitted."),
});
