import { z } from "zod";
import { DAY_MS } from "../../days";
import { LIMITS } from "../../limits";
import { listOf, nameSchema, requiredText } from "../../text";

export const proseSchema = requiredText(LIMITS.descriptionChars).trim();

/** A verdict's `rule`, so it cannot be mistaken for one of Remit's own, which have a dot. */
export const ruleIdSchema = z
  .string()
  .trim()
  .regex(/^[A-Za-z0-9][\w-]{0,63}$/, "must be letters, digits and dashes, such as INV-100");

export const momentSchema = z.union(
  [z.iso.date(), z.iso.datetime({ offset: true })],
  "must be a date such as 2027-01-31, or a time such as 2027-01-31T17:00:00Z",
);

/** A bare date lasts to its own end, in UTC. */
export function endOf(moment: string): number {
  return Date.parse(moment) + (moment.includes("T") ? 0 : DAY_MS);
}

/** One item need not be put in brackets. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((given) => (typeof given === "string" ? [given] : given), listOf(item));
}

const names = oneOrMore(nameSchema).refine((list) => list.length > 0, "must name at least one");

export const audienceSchema = z.object({
  agents: names.optional().describe("Agents, by id. An invariant may also give their names."),
  teams: names.optional().describe("Teams, by name."),
  profiles: names.optional().describe("Profiles, by name."),
});
export type Audience = z.output<typeof audienceSchema>;
