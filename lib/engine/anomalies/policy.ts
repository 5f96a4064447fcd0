import { z } from "zod";
import { nameSchema } from "../text";
import { milderOf, type AnomalyResponse, type Finding } from "./kinds";

const upTo = <const Sterner extends readonly AnomalyResponse[]>(
  ...sterner: Sterner
): z.ZodEnum<{ [Name in "off" | "record" | "warn" | Sterner[number]]: Name }> =>
  z.enum(["off", "record", "warn", ...sterner] as ("off" | "record" | "warn" | Sterner[number])[]);

export const anomalyPolicySchema = z
  .object({
    goal_drift: upTo("halt").default("halt"),
    capability_misuse: upTo("halt", "roll_back").default("roll_back"),
    side_effects: upTo("checkpoint", "halt").default("checkpoint"),
    resources: upTo("throttle", "halt").default("halt"),
    pattern_deviation: upTo("halt").default("record"),
    custom: z
      .record(nameSchema, upTo("checkpoint", "throttle", "halt"))
      .default({})
      .describe("By the name of a custom detector. One that is not named warns."),
    keep_days: z.number().min(1).max(3650).default(90).describe("Readings, and the list of anomalies."),
  })
  .describe("The most that each detector may do.");
export type AnomalyPolicy = z.output<typeof anomalyPolicySchema>;

/** For a custom detector. */
export function allowedTo(name: string, { custom }: AnomalyPolicy): AnomalyResponse | "off" {
  return (Object.hasOwn(custom, name) ? custom[name] : undefined) ?? "warn";
}

/** `custom` names the detector, if it is not the built-in one of the finding's kind. */
export function responseTo(
  { kind, warrants }: Finding,
  policy: AnomalyPolicy,
  { custom, shadow }: { custom?: string | undefined; shadow: boolean },
): AnomalyResponse | "off" {
  const allowed = custom === undefined ? policy[kind] : allowedTo(custom, policy);
  return allowed === "off" ? "off" : milderOf(milderOf(allowed, warrants), shadow ? "warn" : "roll_back");
}
