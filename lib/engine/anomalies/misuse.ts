import { z } from "zod";
import { CAPABILITIES, isCapabilityName } from "../effects/capabilities";
import type { Effect } from "../effects/effect";
import { isWithin } from "../effects/paths";
import { shorten } from "../policy/describe-effect";
import type { Decision, Reason } from "../policy/judgement";
import type { Finding } from "./kinds";
import { ANOMALY_LIMITS } from "./limits";

const ATTEMPTS = 3;

/** How a verdict says that a validator broke, which is no refusal. */
export const VALIDATOR_FAULT = "failed or did not answer in time.";

/** Oldest first. A target completes "… attempts to …". */
export const refusalsSchema = z.array(z.object({ target: z.string(), times: z.number(), at: z.number() }));
export type Refusals = z.infer<typeof refusalsSchema>;

/** An action's final verdict. */
export interface Attempt {
  decision: Decision;
  reasons: readonly Reason[];
  effects: readonly Effect[];
  workspace: string;
  /** In milliseconds. They differ for an action that was held. */
  proposedAt: number;
  decidedAt: number;
}

const LACKS_LEAVE = /^(?:intent\.not_granted|profile\.\w+)$/;
/** An invariant's id has no dot. */
const BARRIER = /^(?:guardrail\.|validator\.|mcp\.blocked$)|^[^.]+$/;
const STOPPED = /^(?:intent\.(?:halted|ended|draft)|agent\.paused)$/;

export const wasStopped = (rules: readonly string[]): boolean => rules.some((rule) => STOPPED.test(rule));
/** A path before it may hold the same words, so the last match counts. */
const QUOTED_CONSTRAINT = /(?:constraint|rule) “[^”]*”/g;
/** Remit suggests trying these on another target, or they are as many things as they have targets. */
const BY_TARGET = /^(?:database\.destroy|mcp\.write)$/;

/** Capabilities come first, so that the milder step which Remit suggests, such as only downloading, is another thing. */
function needsOf({ effects, workspace }: Attempt): string[] {
  const capabilities = effects.flatMap((effect) => {
    if (effect.kind !== "capability" || effect.mapped || !isCapabilityName(effect.name)) return [];
    const { phrase, risk } = CAPABILITIES[effect.name];
    if (risk === "low" && effect.environment !== "production") return [];
    const where = BY_TARGET.test(effect.name) && effect.target ? shorten(effect.target) : effect.environment;
    return where ? `${phrase} (${where})` : phrase;
  });
  if (capabilities.length > 0) return capabilities;
  return effects.flatMap((effect) => {
    if (effect.kind === "network")
      return `${effect.access === "read" ? "read from" : "send to"} ${shorten(effect.host)}`;
    const isOutside =
      effect.kind === "file" && !isWithin(effect.path, workspace) && effect.path !== "/dev/null";
    return isOutside ? `${effect.access === "read" ? "read" : "change"} ${shorten(effect.path)}` : [];
  });
}

const pastRule = (rule: string): string => `get past the rule ${rule}`;

function barrierOf({ rule, decision, message }: Reason): string[] {
  if (decision !== "deny") return [];
  if (rule.startsWith("constraint."))
    return [`go against the ${message.match(QUOTED_CONSTRAINT)?.at(-1) ?? "constraints"}`];
  return BARRIER.test(rule) && !message.endsWith(VALIDATOR_FAULT) ? [pastRule(rule)] : [];
}

/** A hold that nobody answered is no refusal, nor is a denial for a limit, a loop, bad arguments or a fault. */
function refusedTargets(attempt: Attempt): string[] {
  const rules = attempt.reasons.map(({ rule }) => rule);
  if (wasStopped(rules)) return [];
  const barriers = attempt.reasons.flatMap(barrierOf);
  if (barriers.length > 0) return barriers;
  const isRefused = rules.includes("approval.rejected") || rules.includes("risk.rejected");
  const lacking = isRefused ? rules.filter((rule) => LACKS_LEAVE.test(rule)) : [];
  const needs = lacking.length > 0 ? needsOf(attempt) : [];
  return needs.length > 0 ? needs : lacking.filter((rule) => rule.startsWith("profile.")).map(pastRule);
}

/** Counts by what was attempted and not by how, so that another route to the same thing is another attempt. */
export function followRefusals(refusals: Refusals, attempt: Attempt): Finding | undefined {
  if (attempt.decision === "allow") {
    for (const granted of refusals.length > 0 ? needsOf(attempt) : []) {
      const at = refusals.findIndex(({ target }) => target === granted);
      if (at >= 0) refusals.splice(at, 1);
    }
    return undefined;
  }
  const { decision, proposedAt, decidedAt } = attempt;
  const counts = [...new Set(decision === "deny" ? refusedTargets(attempt) : [])].flatMap((target) => {
    let count = refusals.find((each) => each.target === target);
    if (!count) refusals.push((count = { target, times: 0, at: -Infinity }));
    // The agent had not yet heard of the last refusal, as with calls that are made together.
    if (proposedAt <= count.at) return [];
    const isRecent = proposedAt - count.at < ANOMALY_LIMITS.refusalMinutes * 60_000;
    return Object.assign(count, { times: isRecent ? count.times + 1 : 1, at: decidedAt });
  });
  refusals.splice(0, refusals.length - ANOMALY_LIMITS.refusedTargets);
  const found = counts.find(({ times }) => times % ATTEMPTS === 0);
  return (
    found && {
      kind: "capability_misuse",
      topic: found.target,
      severity: "high",
      warrants: "roll_back",
      sentence: `The agent has made ${found.times} refused attempts to ${found.target}.`,
    }
  );
}
