import { z } from "zod";
import { CAPABILITIES, isCapabilityName } from "../effects/capabilities";
import type { Effect } from "../effects/effect";
import { isWithin } from "../effects/paths";
import { shorten } from "../policy/describe-effect";
import type { Decision, Reason } from "../policy/judgement";
import type { Finding } from "./kinds";
import { ANOMALY_LIMITS } from "./limits";

const ATTEMPTS = 3;

/** Oldest first. A target completes "… attempts to …". */
export const refusalsSchema = z.array(z.object({ target: z.string(), times: z.number() }));
export type Refusals = z.infer<typeof refusalsSchema>;

/** An action's final verdict. */
export interface Attempt {
  decision: Decision;
  reasons: readonly Reason[];
  effects: readonly Effect[];
  workspace: string;
}

const LACKS_LEAVE = /^(?:intent\.not_granted|profile\.\w+)$/;
const STOPPED = /^(?:intent\.(?:halted|ended|draft)|agent\.paused)$/;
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
    return BY_TARGET.test(effect.name) && effect.target ? `${phrase} (${shorten(effect.target)})` : phrase;
  });
  if (capabilities.length > 0) return capabilities;
  return effects.flatMap((effect) => {
    if (effect.kind === "network")
      return `${effect.access === "read" ? "read from" : "send to"} ${shorten(effect.host)}`;
    const isOutside = effect.kind === "file" && effect.access !== "read" && !isWithin(effect.path, workspace);
    return isOutside && effect.path !== "/dev/null" ? `change ${shorten(effect.path)}` : [];
  });
}

function barrierOf({ rule, decision, message }: Reason): string[] {
  if (decision !== "deny") return [];
  if (rule.startsWith("constraint."))
    return [`go against the ${message.match(QUOTED_CONSTRAINT)?.at(-1) ?? "constraints"}`];
  return /^(?:guardrail\.|mcp\.blocked$)|^[^.]+$/.test(rule) ? [`get past the rule ${rule}`] : [];
}

/** A hold that nobody answered is no refusal, nor is a denial for a limit, a loop, bad arguments or a fault. */
function refusedTargets(attempt: Attempt): string[] {
  const rules = attempt.reasons.map(({ rule }) => rule);
  if (rules.some((rule) => STOPPED.test(rule))) return [];
  const barriers = attempt.reasons.flatMap(barrierOf);
  if (barriers.length > 0) return barriers;
  const isRefused = rules.includes("approval.rejected") || rules.includes("risk.rejected");
  return isRefused && rules.some((rule) => LACKS_LEAVE.test(rule)) ? needsOf(attempt) : [];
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
  const counts = [...new Set(attempt.decision === "deny" ? refusedTargets(attempt) : [])].map((target) => {
    const count = refusals.find((each) => each.target === target) ?? { target, times: 0 };
    if (count.times++ === 0) refusals.push(count);
    return count;
  });
  refusals.splice(0, refusals.length - ANOMALY_LIMITS.refusedTargets);
  const found = counts.find(({ times }) => times >= ATTEMPTS);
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
