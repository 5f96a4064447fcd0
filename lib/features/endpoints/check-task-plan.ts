import { z } from "zod";
import type { Action } from "../../engine/action";
import { analyseAction } from "../../engine/effects/analyse-action";
import type { Place } from "../../engine/effects/effect";
import { assertOneOwner, graphOf, StepFault } from "../../engine/plans/graph";
import { PLAN_LIMITS } from "../../engine/plans/limits";
import { actionsOf, PARTS, planSchema, type StepDefinition } from "../../engine/plans/plan";
import { changesNothing, isPath, resourceOf } from "../../engine/plans/resources";
import { folderSchema, identifierSchema } from "../../engine/text";
import { placeUnder } from "../../engine/world-model/world-model";
import { messageOf, RemitError } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import { redactText } from "../../platform/redaction/redact";
import type { WorkspaceHost } from "../../platform/workspace/workspace-host";
import { findAgent, hostOf, realFolders } from "../agents/agents";
import { assertPerformable } from "../execution/operation";
import { invalidField } from "../use-case/parse-input";
import { query } from "../use-case/use-case";
import { currentWorldModel } from "../world-model/current-world-model";

const allActionsOf = (step: StepDefinition): Action[] => PARTS.flatMap((part) => actionsOf(step, part));

function whyMalformed(step: StepDefinition, place: Place, hasRoles: boolean): string | undefined {
  const { host, task, actions, owns, check } = step;
  if (host) return "declares host, which only a runbook's step may";
  if (task === undefined && actions.length === 0 && !check) return "has no actions and no check";
  if (task !== undefined) {
    if (!hasRoles) return "has a task, but the intent names no engineer to hand it to. Give it actions";
    if (actions.length > 0) return "has both a task and actions. Give it one or the other";
    if (owns.length === 0) return "has a task, but owns nothing that the engineer could change";
  }
  try {
    allActionsOf(step).forEach(assertPerformable);
  } catch (error) {
    return `has an action that the server cannot perform: ${messageOf(error).replace(/\.$/, "")}`;
  }
  const changes = (action: Action): boolean => !analyseAction(action, place).every(changesNothing);
  return !check && (task !== undefined || actions.some(changes))
    ? "may change something, but has no check"
    : undefined;
}

async function assertWellFormed(
  steps: StepDefinition[],
  { host, place, hasRoles }: { host: WorkspaceHost; place: Place; hasRoles: boolean },
): Promise<void> {
  const [graph, pace] = [graphOf(steps), pacer()];
  const owners = [];
  for (const [position, step] of steps.entries()) {
    const fault = whyMalformed(step, place, hasRoles);
    if (fault) throw new StepFault(position, fault);
    const resources = step.owns.map((owned) => resourceOf(owned, place));
    const paths = await realFolders(host, resources.filter(isPath));
    owners.push({ ...step, owns: [...resources.filter((each) => !isPath(each)), ...paths] });
    await pace();
  }
  assertOneOwner(owners, graph, place.workspace);
}

/** Refuses a malformed plan before its task opens an intent. Judging it takes that intent, and comes later. */
export const checkTaskPlan = query({
  permission: "plan:submit",
  input: z.object({
    plan: planSchema,
    workspace: folderSchema,
    agentId: identifierSchema.optional(),
    roles: z.unknown().optional(),
  }),
  output: z.void(),
  async read({ services, agents, input }) {
    const { steps } = input.plan;
    if (steps.flatMap(allActionsOf).length > PLAN_LIMITS.actionsPerPlan)
      throw invalidField("plan.steps", `must have at most ${PLAN_LIMITS.actionsPerPlan} actions in all`);
    const agentId = input.agentId ?? agents.id;
    if (agentId === undefined) throw invalidField("agentId", "is required when a person makes the request");
    const agent = await findAgent(services.db, agents, agentId);
    const host = hostOf(services, agent);
    if (!host)
      throw new RemitError(
        "no_workspace_host",
        "This agent is remote, so the server cannot run a plan for it.",
      );
    const [workspace = input.workspace, home] = await realFolders(
      host,
      [input.workspace, agent.home ?? []].flat(),
    );
    const place = placeUnder(await currentWorldModel(services, services.db), { workspace, home });
    try {
      await assertWellFormed(steps, { host, place, hasRoles: input.roles !== undefined });
    } catch (error) {
      if (!(error instanceof StepFault)) throw error;
      throw new RemitError(
        "invalid_input",
        redactText(`Step “${steps[error.position]?.id}” ${error.message}.`),
      );
    }
  },
});
