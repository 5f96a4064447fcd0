import type { Action } from "../../engine/action";
import { analyseAction } from "../../engine/effects/analyse-action";
import type { Effect } from "../../engine/effects/effect";
import { followLinks, linkQueries } from "../../engine/effects/links";
import { isWithin } from "../../engine/effects/paths";
import type { Loop } from "../../engine/loops/find-loop";
import type { Power } from "../../engine/plans/roles";
import type { Facts, Purpose, Reason } from "../../engine/policy/judgement";
import { placeUnder } from "../../engine/world-model/world-model";
import { RemitError } from "../../platform/errors";
import type { WorkspaceHost } from "../../platform/workspace/workspace-host";
import { hostOf, realFolders, rootsOf } from "../agents/agents";
import { takeCheckpoint, type Checkpointing } from "../checkpoints/take-checkpoint";
import { assertPerformable, workingFolder } from "../execution/operation";
import { findIntent } from "../intents/intent-store";
import type { ToolFindings } from "../mcp/tool-findings";
import type { StepTie } from "../plans/step-tie";
import type { HandoffTie } from "../roles/handoff-tie";
import type { Services } from "../services";
import { latestKnownWorldModel } from "../world-model/current-world-model";
import { runValidators, summaryOf } from "./custom-validators";
import type { Site } from "./site";

/** A private name past these is not asked about, and the proxy then refuses it. */
const MAX_LOOKUPS = 20;

/** All that must be found out about an action, by I/O, before it can be judged inside a commit. */
export interface Examination {
  site: Site;
  action: Action;
  /** With links resolved, where the agent is local. */
  effects: Effect[];
  /** That of the world model under which the effects were worked out. */
  effectsKey?: string;
  /** The folders around the workspace. They are looked up only for an action that reaches beyond it. */
  neighbours?: { roots: string[]; worktrees: string[] | undefined };
  /** Present when the server is to perform it. */
  execution?: Facts["execution"];
  validatorReasons?: Reason[] | undefined;
  /** Present when it may change a workspace that the server can reach. */
  checkpoint?: Checkpointing | undefined;
  /** Present when it came through the MCP firewall, and its tool is listed. */
  tool?: ToolFindings | undefined;
  loop?: Loop | undefined;
  overlap?: Facts["overlap"];
  /** The agent that it is for. It matters only under an intent that names roles. */
  agentId?: string | undefined;
  power?: Power | undefined;
  step?: StepTie | undefined;
  handoff?: HandoffTie | undefined;
}

export async function examineAction(
  services: Services,
  site: Site,
  action: Action,
  execute: boolean,
  purpose?: Purpose,
  checkpointSeconds?: number,
): Promise<Examination> {
  const examination = await examineAhead(services, site, action, execute, purpose);
  return withCheckpoint(services, examination, checkpointSeconds);
}

/** It comes last, so that as little as possible happens between the checkpoint and the action. */
export async function withCheckpoint(
  services: Services,
  examination: Examination,
  checkpointSeconds?: number,
): Promise<Examination> {
  const { site, execution } = examination;
  if (hostOf(services, site) && execution?.purpose !== "copy")
    examination.checkpoint = await takeCheckpoint(
      services,
      examination,
      checkpointSeconds,
      services.watcher.restraints.has(site.agentSessionId, "checkpoint"),
    );
  return examination;
}

/** Makes it a step's. A command of a step that declares `host` is not sandboxed. */
export function tieToStep(examination: Examination, step: StepTie | undefined): Examination {
  const { action, execution } = examination;
  if (step?.host && execution && action.type === "command_execution")
    Object.assign(execution, { sandboxed: false, onHost: true });
  return Object.assign(examination, { step });
}

/** With no checkpoint, for an action whose turn has not come. */
export async function examineAhead(
  services: Services,
  site: Site,
  action: Action,
  execute: boolean,
  purpose?: Purpose,
): Promise<Examination> {
  const host = hostOf(services, site);
  await services.watcher.afterRefusals(site.intentId);
  const worldModel = await latestKnownWorldModel(services);
  const written = analyseAction(action, placeUnder(worldModel, site));
  const effects = host ? followLinks(written, await host.resolve(linkQueries(written))) : written;
  const examination: Examination = { site, action, effects, effectsKey: worldModel.effectsKey };
  if (effects.some((effect) => effect.kind === "file" && !isWithin(effect.path, site.workspace))) {
    const worktrees = await host?.findWorktrees(site.workspace);
    examination.neighbours = { roots: await realRootsOf(services, site), worktrees };
  }
  if (execute) examination.execution = await examineExecution(services, host, examination, purpose);
  if (services.validators.length > 0) {
    const intent = summaryOf(await findIntent(services.db, {}, site.intentId));
    examination.validatorReasons = await runValidators(
      services.validators,
      { action, effects, intent },
      services.logger,
    );
  }
  return examination;
}

export async function realRootsOf(services: Services, site: Site): Promise<string[]> {
  const where = { id: site.agentId };
  const agent = await services.db.agent.findUniqueOrThrow({ where, select: { workspaces: true } });
  return realFolders(hostOf(services, site), rootsOf(agent));
}

async function examineExecution(
  services: Services,
  host: WorkspaceHost | undefined,
  { site, action, effects }: Examination,
  purpose: Purpose | undefined,
): Promise<Facts["execution"]> {
  if (!host) {
    throw new RemitError(
      "no_workspace_host",
      "This agent is remote, so Remit only decides and records. Leave out execute.",
    );
  }
  assertPerformable(action);
  const called = effects.flatMap((effect) => (effect.kind === "network" ? effect.host : []));
  return {
    roots: await realRootsOf(services, site),
    cwd:
      action.type === "command_execution"
        ? await workingFolder(host, site, action.parameters.cwd)
        : undefined,
    sandboxed: host.sandboxed,
    purpose,
    privateHosts: await host.findPrivateHosts([...new Set(called)].slice(0, MAX_LOOKUPS)),
  };
}
