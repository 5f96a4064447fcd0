import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import { describeAction } from "../../../engine/describe-action";
import { grantsSchema } from "../../../engine/intent/permission";
import { structuredIntentSchema } from "../../../engine/intent/structured-intent";
import { shorten } from "../../../engine/policy/describe-effect";
import {
  ENGINE_VERSION,
  type Decision,
  type JudgedAgent,
  type Judgement,
} from "../../../engine/policy/judgement";
import { compareDocuments } from "../../../engine/world-model/compare";
import {
  compileComparison,
  lacksContent,
  realDecision,
  replay,
  type Comparison,
  type PastDecision,
} from "../../../engine/world-model/replay";
import { routingChanges, type RoutingChange } from "../../../engine/world-model/routing-changes";
import type { WorldModel } from "../../../engine/world-model/world-model";
import { REDACTED } from "../../../platform/redaction/span";
import { verdictEventSchema, type VerdictEvent } from "../../audit/event-types";
import { readJson } from "../../use-case/stored-json";
import { modelOf } from "./models";

/** One `action.decided`, with the records that it rests on. Rows share these objects. */
export interface PastVerdict {
  seq: number;
  time: string;
  payload: string;
  content: string | null;
  intent: {
    id: string;
    ref: string;
    workspace: string;
    rawInput: string;
    createdAt: string;
    approvedBy?: string | undefined;
  };
  /** As they stood, or as they now are where `exact` is false. */
  terms: { stamp: string; structured: string; grants: string; exact: boolean };
  agent: JudgedAgent & { id: string };
}

export interface Subject {
  seq: number;
  time: string;
  actionId: string;
  intentId: string;
  intentRef: string;
  agentId: string;
  /** Completes "The agent asked to …". */
  action: string;
}

export interface Divergence extends Subject {
  recorded: Decision;
  before: Decision;
  after: Decision;
  rule: string;
  reason: string;
}

const intents = new LRUCache<string, PastDecision["intent"]>({ maxSize: 32_000_000 });

function intentOf({ intent: { workspace, ...request }, terms }: PastVerdict): PastDecision["intent"] {
  let intent = intents.get(terms.stamp);
  if (!intent) {
    const structured = readJson(structuredIntentSchema, terms.structured);
    const { constraints, expectedBehavior } = structured;
    const grants = readJson(grantsSchema, terms.grants);
    intent = { workspace, constraints, expectedBehavior, grants, request: { ...request, structured } };
    intents.set(terms.stamp, intent, {
      size: terms.structured.length + terms.grants.length + request.rawInput.length,
    });
  }
  return intent;
}

/** Verdicts from before stamps recorded no state, but one that mattered gave a reason. */
function stateShownBy(rules: readonly string[]): PastDecision["circumstances"] {
  const status = rules.includes("intent.ended")
    ? "completed"
    : rules.includes("intent.draft")
      ? "draft"
      : undefined;
  return { status, halted: rules.includes("intent.halted"), paused: rules.includes("agent.paused") };
}

function read(row: PastVerdict): { event: VerdictEvent; past: PastDecision } | undefined {
  if (row.content === null) return undefined;
  const parsed = verdictEventSchema.safeParse({
    facts: JSON.parse(row.payload) as unknown,
    content: JSON.parse(row.content) as unknown,
  });
  if (!parsed.success) return undefined;
  const { facts, content } = parsed.data;
  const recorded = content.circumstances as PastDecision["circumstances"];
  const circumstances =
    facts.intentStamp === undefined ? { ...stateShownBy(facts.rules), ...recorded } : recorded;
  const { action, effects } = content;
  return {
    event: parsed.data,
    past: { time: row.time, action, effects, circumstances, intent: intentOf(row), agent: row.agent },
  };
}

function subjectOf({ seq, time, intent, agent }: PastVerdict, { facts, content }: VerdictEvent): Subject {
  const action = describeAction(content.action, (text) => shorten(text.replace(/\s+/g, " "), 300));
  return {
    seq,
    time,
    actionId: facts.actionId,
    intentId: intent.id,
    intentRef: intent.ref,
    agentId: agent.id,
    action,
  };
}

/** What now stands in the way, or what no longer does. */
function causeOf(before: Judgement, after: Judgement): Pick<Divergence, "rule" | "reason"> {
  const isLooser = realDecision(after) === "allow" || realDecision(before) === "deny";
  const isNew = (rule: string): boolean => before.reasons.every((reason) => reason.rule !== rule);
  const leave = after.reasons.find(({ decision, rule }) => decision === "allow" && isNew(rule));
  const reason = isLooser ? (leave ?? before.reasons[0]) : after.reasons[0];
  const prefix = isLooser && !leave ? "Until now: " : "";
  return { rule: reason?.rule ?? "", reason: prefix + (reason?.message ?? "") };
}

let compared: { base: WorldModel; draft: WorldModel; comparison: Comparison } | undefined;

function comparisonOf(base: WorldModel, draft: WorldModel): Comparison {
  if (compared?.base !== base || compared.draft !== draft)
    compared = { base, draft, comparison: compileComparison(base, draft) };
  return compared.comparison;
}

export interface BackTestPage {
  divergences: Divergence[];
  withoutContent: number;
  unreadable: number;
}

export interface AuditPage {
  mismatches: (Subject & { version: string; recorded: string; replayed: string })[];
  replayed: number;
  /** By another engine, or from a record that has been redacted or cut. */
  unreplayable: number;
}

const summaryOf = (decision: Decision, rules: readonly string[]): string =>
  rules.length > 0 ? `${decision} (${[...new Set(rules)].sort().join(", ")})` : decision;

/** The verdict may have rested on something that the log has redacted, cut or left out. */
function isAbridged(past: PastDecision, { enforced }: WorldModel): boolean {
  return lacksContent(past, enforced) || isCut([past.action, past.effects, past.circumstances]);
}

function isCut(record: unknown): boolean {
  const text = JSON.stringify(record);
  return text.includes(REDACTED) || text.includes("[remit] ");
}

/** They bear on running, keeping and governing, and on no verdict that can be replayed, but for what `isReplayed` finds. */
const UNTESTED_SECTIONS = ["limits", "retention", "policies", "agent_files", "anomalies"];

function isReplayed(section: string, base: WorldModel, draft: WorldModel): boolean {
  if (section === "agent_files") return draft.watchesAgentFiles;
  const [before, after] = [base, draft].map(({ document }) => ({ ...document.limits, files_per_action: 0 }));
  return section === "limits" && isDeepStrictEqual(before, after);
}

export const REPLAY_TASKS = {
  /**
   * Judges each under both models, so that only the draft's own differences show.
   * `placedBy` has each version's `effectsKey`.
   */
  backTest(
    rows: PastVerdict[],
    baseYaml: string,
    draftYaml: string,
    placedBy: Record<string, string>,
  ): BackTestPage {
    const [base, draft] = [modelOf(baseYaml), modelOf(draftYaml)];
    const comparison = comparisonOf(base, draft);
    const readsParameters = comparison.invariants.some(({ condition }) => condition.names.has("parameters"));
    const page: BackTestPage = { divergences: [], withoutContent: 0, unreadable: 0 };
    for (const row of rows) {
      const { event, past } = read(row) ?? {};
      if (!event || !past) {
        page.unreadable++;
        continue;
      }
      if (lacksContent(past, comparison.invariants) || (readsParameters && isCut(past.action.parameters)))
        page.withoutContent++;
      const key = placedBy[event.facts.worldModelVersion] ?? "";
      if (!comparison.mayDiffer(past, key)) continue;
      const [before, after] = [replay(past, base, key), replay(past, draft, key)];
      if (realDecision(before) === realDecision(after)) continue;
      page.divergences.push({
        recorded: realDecision(event.facts),
        before: realDecision(before),
        after: realDecision(after),
        ...causeOf(before, after),
        ...subjectOf(row, event),
      });
    }
    return page;
  },

  /** Judges each under the version that it names. */
  audit(rows: PastVerdict[], yaml: string): AuditPage {
    const model = modelOf(yaml);
    const page: AuditPage = { mismatches: [], replayed: 0, unreplayable: 0 };
    for (const row of rows) {
      const { event, past } = read(row) ?? {};
      if (!event || !past || event.facts.engineVersion !== ENGINE_VERSION || !event.facts.intentStamp) {
        page.unreplayable++;
        continue;
      }
      const judgement = replay(past, model, model.effectsKey);
      const recorded = summaryOf(event.facts.decision, event.facts.rules);
      const replayed = row.terms.exact
        ? summaryOf(
            judgement.decision,
            judgement.reasons.map(({ rule }) => rule),
          )
        : "nothing, as its intent's terms are missing";
      if (recorded !== replayed && row.terms.exact && isAbridged(past, model)) {
        page.unreplayable++;
        continue;
      }
      page.replayed++;
      if (recorded !== replayed)
        page.mismatches.push({ version: model.version, recorded, replayed, ...subjectOf(row, event) });
    }
    return page;
  },

  /** What a draft changes that replaying actions does not show. */
  beyondActions(baseYaml: string, draftYaml: string): { routing: RoutingChange[]; untested: string[] } {
    const [base, draft] = [modelOf(baseYaml), modelOf(draftYaml)];
    const { sections } = compareDocuments(base.document, draft.document);
    return {
      routing: routingChanges(base, draft),
      untested: sections.filter((name) => UNTESTED_SECTIONS.includes(name) && !isReplayed(name, base, draft)),
    };
  },

  effectsKeyOf: (yaml: string): string => modelOf(yaml).effectsKey,
};
