import { z } from "zod";

export const recordKindSchema = z.enum([
  "intent",
  "approval",
  "action",
  "plan",
  "run",
  "anomaly",
  "rollback",
  "session",
  "agent",
  "runner",
  "person",
  "team",
  "workspace",
  "mcp",
  "upstream",
  "channel",
  "rule",
  "change",
  "scan",
  "version",
  "snapshot",
  "runbook",
  "strategy",
  "rollout",
  "pattern",
  "lab",
  "export",
  "schedule",
  "hold",
  "erasure",
  "stream",
  "event",
]);
export type RecordKind = z.infer<typeof recordKindSchema>;

export const hitSchema = z.object({
  kind: recordKindSchema,
  id: z.string(),
  title: z.string(),
  /** What tells it from others of the same title, such as its ref and its agent. */
  detail: z.string(),
  /** Its page in the panel. */
  href: z.string(),
});
export type Hit = z.infer<typeof hitSchema>;
