import type { Action } from "../action";
import { placeAgain } from "../effects/analyse-action";
import type { Effect } from "../effects/effect";
import type { IntentStatus } from "../intent/lifecycle";
import { judge } from "../policy/judge";
import type { Decision, Facts, JudgedAgent, JudgedIntent, Judgement } from "../policy/judgement";
import { compareDocuments } from "./compare";
import type { WorldModel } from "./world-model";

/** What a verdict records of its inputs, beyond its action, its effects and the stamp of its intent's terms. */
export type Circumstances = Partial<Facts> &
  Pick<JudgedAgent, "roots" | "paused"> & {
    /** Left out while it is `executing`. */
    status?: IntentStatus | undefined;
    halted?: boolean | undefined;
    /** Where links made it differ from the registered one. */
    home?: string | undefined;
  };

export interface PastDecision {
  time: string;
  /** As the log keeps it. */
  action: { type: string; description?: string | undefined; parameters: Record<string, unknown> };
  effects: Effect[];
  circumstances: Circumstances;
  intent: Omit<JudgedIntent, "status" | "halted">;
  agent: JudgedAgent;
}

/** Remit's own place is recorded only when an action reached it. */
const OUT_OF_REACH = { dataDir: "/\0", hosts: [], port: -1 };
const CONTENT_WORDS = ["content", "edits", "patch"];

/** The model adds these, so another model may not. */
function withoutSecretFiles(effects: Effect[]): Effect[] {
  const isOfFile = (target: string | undefined): boolean =>
    effects.some((effect) => effect.kind === "file" && effect.path === target);
  return effects.filter(
    (effect) => effect.kind !== "capability" || effect.name !== "secret.read" || !isOfFile(effect.target),
  );
}

/** The log keeps no file's content, so an empty one stands in. */
function actionOf({ action }: PastDecision): Action {
  if (!("contentBytes" in action.parameters)) return action as Action;
  const blank = action.type === "file_patch" ? { patch: "" } : { content: "" };
  return { ...action, parameters: { ...action.parameters, ...blank } } as Action;
}

/** `placedBy` is the key of the environments under which the effects were recorded. */
export function replay(past: PastDecision, worldModel: WorldModel, placedBy: string): Judgement {
  const {
    status = "executing",
    halted = false,
    paused,
    roots,
    home = past.agent.home,
    ...facts
  } = past.circumstances;
  const { environments } = worldModel;
  const action = actionOf(past);
  const effects = withoutSecretFiles(past.effects);
  const isPlaced = placedBy === environments.key || action.type.startsWith("file_");
  const { approvedBy, ...request } = past.intent.request ?? { approvedBy: undefined };
  const isUnapproved = approvedBy !== undefined && (status === "draft" || status === "approval_pending");
  return judge({
    action,
    effects: isPlaced
      ? effects
      : placeAgain(action, effects, { workspace: past.intent.workspace, home, environments }),
    intent: {
      status,
      halted,
      ...past.intent,
      ...(isUnapproved && { request: request as JudgedIntent["request"] }),
    },
    agent: { ...past.agent, paused, roots, home },
    worldModel,
    facts: { now: past.time, secretRead: false, remit: OUT_OF_REACH, ...facts },
  });
}

/** Whether a rule of the model looks at content that the log does not keep. */
export function lacksContent({ action }: PastDecision, { enforced }: WorldModel): boolean {
  return (
    Boolean(action.parameters.contentBytes) &&
    enforced.some(({ condition }) => CONTENT_WORDS.some((word) => condition.names.has(word)))
  );
}

/** In shadow mode, what enforcement would have decided. */
export const realDecision = ({ decision, wouldBe }: Pick<Judgement, "decision" | "wouldBe">): Decision =>
  wouldBe ?? decision;

/** An invariant that both models have can answer differently if one of these differs. */
const SEEN_BY_INVARIANTS = ["environments", "time_windows", "business_hours", "paths", "approvals"];

/** Both models without the invariants that they share. Where these agree, so do the whole ones. */
export function withoutCommonInvariants(base: WorldModel, draft: WorldModel): [WorldModel, WorldModel] {
  const { added, modified, deprecated, deleted, sections } = compareDocuments(base.document, draft.document);
  if (sections.some((section) => SEEN_BY_INVARIANTS.includes(section))) return [base, draft];
  const changed = new Set([...added, ...modified, ...deprecated, ...deleted]);
  const slim = (model: WorldModel): WorldModel => ({
    ...model,
    enforced: model.enforced.filter(({ entry }) => changed.has(entry.id)),
  });
  return [slim(base), slim(draft)];
}
