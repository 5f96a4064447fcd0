import type { Action } from "../../engine/action";
import type { Effect } from "../../engine/effects/effect";
import { assertOneOwner, graphOf, StepFault, type Graph } from "../../engine/plans/graph";
import { impactOf, type Impact, type PlannedAction } from "../../engine/plans/impact";
import { PLAN_LIMITS } from "../../engine/plans/limits";
import { actionsOf, PARTS, type Part, type StepDefinition } from "../../engine/plans/plan";
import {
  changesNothing,
  claimsOf,
  covers,
  isPath,
  resourceOf,
  withinRoots,
} from "../../engine/plans/resources";
import { readsSecret } from "../../engine/policy/judgement";
import { RemitError } from "../../platform/errors";
import { canonicalJson, sha256 } from "../../platform/hashing";
import { pacer } from "../../platform/pace";
import { redactText, redactValue } from "../../platform/redaction/redact";
import { examineAhead, realRootsOf, tieToStep, type Examination } from "../decisions/examine-action";
import { actionForApprover } from "../decisions/recorded-action";
import type { Site } from "../decisions/site";
import { readSituations, rule, type Situation } from "../decisions/situation";
import type { Services } from "../services";
import { invalidField } from "../use-case/parse-input";

export interface AssessedStep {
  definition: StepDefinition;
  claims: string[];
  /** Redacted. */
  actions: PlannedAction[];
  asked: Record<string, string>;
}

export interface Assessment {
  graph: Graph;
  /** In the plan's own order. */
  steps: AssessedStep[];
  impact: Impact;
  stamp: string;
}

export const actionKey = (part: Part, index: number): string => `${part} ${index}`;

/** A runbook's step may repoint a link among what it owns, as a deployment does, and its undo must still run. */
function boundEffects({ effects, step }: Examination): Effect[] {
  return effects.map((effect) => {
    if (effect.kind !== "file" || !step?.runbook) return effect;
    const { linkedFrom = effect.path, ...unlinked } = effect;
    return step.owns.some((claim) => covers(claim, effect.path)) ? { ...unlinked, path: linkedFrom } : effect;
  });
}

/** Differs once a link, a name or the world model has made the action something other than what was approved. */
export function bindingOf(examination: Examination): string {
  const { privateHosts, sandboxed, cwd } = examination.execution ?? {};
  const effects = boundEffects(examination);
  return sha256(canonicalJson({ effects, privateHosts, sandboxed, cwd }));
}

async function ownedBy(services: Services, site: Site, { owns }: StepDefinition): Promise<string[]> {
  const resources = owns.map((owned) => resourceOf(owned, site));
  const queries = resources.filter(isPath).map((path) => ({ path, followLast: true }));
  return [
    ...new Set([
      ...resources.filter((each) => !isPath(each)),
      ...(await services.localHost.resolve(queries)),
    ]),
  ];
}

function whyMalformed(
  step: StepDefinition,
  { hasRoles, isRunbook }: { hasRoles: boolean; isRunbook: boolean },
): string | undefined {
  if (step.host && !isRunbook) return "declares host, which only a runbook's step may";
  if (step.task === undefined)
    return step.actions.length === 0 && !step.check ? "has no actions and no check" : undefined;
  if (!hasRoles) return "has a task, but the intent names no engineer to hand it to. Give it actions";
  if (step.actions.length > 0) return "has both a task and actions. Give it one or the other";
  return step.owns.length === 0 ? "has a task, but owns nothing that the engineer could change" : undefined;
}

interface Setting {
  services: Services;
  site: Site;
  situation: Situation;
  roots: string[];
  isRunbook: boolean;
}

async function examine({ services, site }: Setting, position: number, action: Action): Promise<Examination> {
  try {
    return await examineAhead(services, site, action, true, "step");
  } catch (error) {
    if (!(error instanceof RemitError) || error.code !== "invalid_input") throw error;
    const fault = error.message.startsWith("execute ")
      ? "it performs only file actions, commands and HTTP calls"
      : error.message.replace(/\.$/, "");
    throw new StepFault(position, `has a ${action.type} that the server cannot perform: ${fault}`);
  }
}

/** What would be denied even once it is approved is denied now, so that nobody is asked in vain. */
function judgeAhead({ services, situation }: Setting, examination: Examination, part: Part): PlannedAction {
  const at = { now: services.now() };
  const first = rule(services, at, situation, examination).judgement;
  const approved =
    first.decision === "ask" ? rule(services, at, situation, examination, true).judgement : first;
  const { decision, reasons, effects, riskLevel, reversible } =
    approved.decision === "deny" ? approved : first;
  situation.secretRead ||= readsSecret(first);
  const { action, execution } = examination;
  return {
    part,
    decision,
    riskLevel,
    reversible,
    action: actionForApprover(action),
    unsandboxed: action.type === "command_execution" && !execution?.sandboxed,
    ...redactValue({ reasons, effects }),
  };
}

async function assessStep(
  setting: Setting,
  position: number,
  definition: StepDefinition,
  owned: string[],
): Promise<AssessedStep> {
  const examined: { part: Part; index: number; examination: Examination }[] = [];
  for (const part of PARTS) {
    for (const [index, action] of actionsOf(definition, part).entries())
      examined.push({ part, index, examination: await examine(setting, position, action) });
  }
  const changes = examined.some(
    ({ part, examination }) => part === "apply" && !examination.effects.every(changesNothing),
  );
  if ((changes || definition.task !== undefined) && !definition.check)
    throw new StepFault(position, "may change something, but has no check");

  const { site, roots, isRunbook } = setting;
  const reached = [...owned, ...roots.filter((root) => owned.some((resource) => covers(resource, root)))];
  const all = claimsOf(
    examined.flatMap(({ examination }) => examination.effects),
    site.workspace,
    reached,
  );
  // A runbook's steps work on the host, and its author says what they own there.
  const claims = [...new Set([...(isRunbook ? owned : []), ...withinRoots(all, roots)])];
  const step: AssessedStep = { definition, claims, actions: [], asked: {} };
  const tie = {
    planId: "",
    position,
    attempt: 0,
    owns: claims,
    runbook: isRunbook,
    host: definition.host,
  };
  for (const { part, index, examination } of examined) {
    examination.agentId = setting.situation.cast?.roles.engineer;
    const planned = judgeAhead(setting, tieToStep(examination, { ...tie, part }), part);
    step.actions.push(planned);
    if (planned.decision === "ask") step.asked[actionKey(part, index)] = bindingOf(examination);
  }
  return step;
}

async function assess(setting: Setting, definitions: readonly StepDefinition[]): Promise<Assessment> {
  const { services, site, situation, isRunbook } = setting;
  const pace = pacer();
  const graph = graphOf(definitions);
  const owners = [];
  for (const [position, step] of definitions.entries()) {
    const fault = whyMalformed(step, { hasRoles: situation.cast !== undefined, isRunbook });
    if (fault) throw new StepFault(position, fault);
    owners.push({ step, id: step.id, needs: step.needs, owns: await ownedBy(services, site, step) });
    await pace();
  }
  assertOneOwner(owners, graph, site.workspace);

  const steps: AssessedStep[] = [];
  for (const position of graph.order) {
    const { step, owns } = owners[position] as (typeof owners)[number];
    steps[position] = await assessStep(setting, position, step, owns);
    await pace();
  }
  const judged = steps.map(({ definition: { id, task }, claims, actions }) => ({
    id,
    task,
    claims,
    actions,
  }));
  return { graph, steps, impact: redactValue(impactOf(judged, site.workspace)), stamp: situation.stamp };
}

/** Checks a plan's form and judges each of its actions, changing nothing. A fault is `invalid_input`, and names its step. */
export async function assessPlan(
  services: Services,
  site: Site,
  steps: readonly StepDefinition[],
  isRunbook: boolean,
): Promise<Assessment> {
  const count = steps.reduce((sum, step) => sum + PARTS.flatMap((part) => actionsOf(step, part)).length, 0);
  if (count > PLAN_LIMITS.actionsPerPlan)
    throw invalidField("steps", `must have at most ${PLAN_LIMITS.actionsPerPlan} actions in all`);
  const situation = (await readSituations(services, services, [site.intentId]))(site.intentId);
  // Whatever is leased now, a step waits for.
  situation.leases = [];
  try {
    return await assess(
      { services, site, situation, isRunbook, roots: await realRootsOf(services, site) },
      steps,
    );
  } catch (error) {
    if (!(error instanceof StepFault)) throw error;
    const [stepId, message] = [redactText(steps[error.position]?.id ?? ""), redactText(error.message)];
    throw new RemitError("invalid_input", `Step “${stepId}” ${message}.`, {
      stepId,
      errors: [{ path: `steps.${error.position}`, message }],
    });
  }
}
