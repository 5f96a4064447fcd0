import { hash } from "node:crypto";
import { LRUCache } from "lru-cache";
import { includesAgent, type AgentIdentity } from "./audience";
import type { InvariantEntry, StandingGrantEntry } from "./schema/invariant";
import { endOf } from "./schema/parts";
import { standingGrantsFor } from "./standing-grants";
import { defaultDocument, type WorldModel } from "./world-model";

/** Below what agents' clients take of a hook's added context. */
export const BRIEFING_CHARS = 8000;
const LINE_CHARS = 600;

export type Upkeep = "enforced" | "built_in" | "attested";

/** `built_in` is one of the default model's statements of what Remit itself does, word for word. */
export function upkeepOf({ id, description, enforce }: InvariantEntry): Upkeep {
  if (enforce) return "enforced";
  const isOwn = defaultDocument().invariants.some(
    (own) => own.id === id && own.description === description && !own.enforce,
  );
  return isOwn ? "built_in" : "attested";
}

export interface Briefing {
  invariants: InvariantEntry[];
  standingGrants: StandingGrantEntry[];
  /** Changes when what the agent must be told does. It is empty while there is nothing to tell. */
  digest: string;
}

const isAnnounced = (entry: InvariantEntry): boolean => entry.announce && upkeepOf(entry) !== "built_in";

const briefings = new WeakMap<WorldModel, LRUCache<string, Briefing>>();

/** The rules that concern one agent. Each verdict asks for the digest, so it is remembered. */
export function briefingFor(model: WorldModel, agent: AgentIdentity): Briefing {
  let known = briefings.get(model);
  if (!known) briefings.set(model, (known = new LRUCache({ max: 5000 })));
  const key = `${agent.id}\0${agent.name}\0${agent.team}\0${agent.profile}`;
  let briefing = known.get(key);
  if (!briefing) {
    const invariants = model.invariants.filter(({ applies_to }) =>
      includesAgent(applies_to, agent, "to_bind"),
    );
    const standingGrants = standingGrantsFor(model, agent).map(({ entry }) => entry);
    const told = [...invariants.filter(isAnnounced), ...standingGrants];
    const digest = told.length === 0 ? "" : hash("sha256", JSON.stringify(told), "hex").slice(0, 32);
    known.set(key, (briefing = { invariants, standingGrants, digest }));
  }
  return briefing;
}

function lineFor({ id, description, enforce, exceptions }: InvariantEntry, now: number): string {
  const force = enforce
    ? enforce.decision === "deny"
      ? "denied"
      : "needs approval"
    : "not checked; follow it";
  const excepted = exceptions
    .filter(({ expires, when }) => (expires === undefined || now < endOf(expires)) && (!enforce || when))
    .map(({ context }) => ` Except: ${context}`);
  return `${id} (${force}): ${description}${excepted.join(";")}`;
}

/** For the agent's context. What is enforced comes first, in case not all of it fits. */
export function describeBriefing(
  { invariants, standingGrants }: Briefing,
  version: string,
  now: Date,
): string {
  const announced = invariants.filter(isAnnounced);
  const lines = [
    ...[...announced.filter(({ enforce }) => enforce), ...announced.filter(({ enforce }) => !enforce)].map(
      (entry) => lineFor(entry, now.getTime()),
    ),
    ...standingGrants
      .filter(({ expires }) => now.getTime() < endOf(expires))
      .map(({ id, description, expires }) => `${id} (allowed until ${expires}): ${description}`),
  ].map((line) => `- ${line.replace(/\s+/g, " ").slice(0, LINE_CHARS).toWellFormed()}`);
  if (lines.length === 0)
    return `World model ${version} has no rules for you beyond Remit's own. Any earlier ones no longer apply.`;

  let text = `Your organisation's rules for this work (Remit's world model ${version}). They replace any earlier ones:`;
  for (const [index, line] of lines.entries()) {
    if (text.length + line.length > BRIEFING_CHARS - 100)
      return `${text}\n${lines.length - index} more apply. Remit names any that an action breaks.`;
    text += `\n${line}`;
  }
  return text;
}
