import { z } from "zod";
import { usageSchema } from "../../engine/gateway/usage";
import { ROLES } from "../../engine/replay/attributes";
import { spanSchema } from "../../engine/replay/span";

// Both are stored: add optional members, and change none.

/** As much of a span as a row of the timeline needs. Times are milliseconds since the epoch. */
export const spanSummarySchema = z.object({
  /** Its parent's key. */
  parent: z.string().optional(),
  name: z.string(),
  role: z.enum(ROLES),
  start: z.number(),
  end: z.number(),
  failed: z.literal(true).optional(),
  /** The verdict that it claims to have had. */
  claimed: z.enum(["allow", "ask", "deny"]).optional(),
  usage: usageSchema.optional(),
  usd: z.number().optional(),
  countedElsewhere: z.literal(true).optional(),
});
export type SpanSummary = z.infer<typeof spanSummarySchema>;

export const storedSpanSchema = spanSchema.extend({
  artifact: z
    .object({ mediaType: z.string(), bytes: z.number(), sha256: z.string(), isText: z.boolean() })
    .optional(),
});
export type StoredSpan = z.infer<typeof storedSpanSchema>;

/** Checked and redacted, with its JSON written. */
export interface CleanSpan {
  key: string;
  traceId: string;
  summary: SpanSummary;
  body: string;
  bodyHash: string;
  content: string | null;
}
