import type { Action } from "../../engine/action";
import { analyseAction } from "../../engine/effects/analyse-action";
import type { Effect } from "../../engine/effects/effect";
import { followLinks, linkQueries } from "../../engine/effects/links";
import type { Facts, Reason } from "../../engine/policy/judgement";
import { RemitError } from "../../platform/errors";
import type { WorkspaceHost } from "../../platform/workspace/workspace-host";
import { findAgent, hostOf, realFolders, rootsOf } from "../agents/agents";
import { assertPerformable } from "../execution/operation";
import { findIntent } from "../intents/intent-store";
import type { Services } from "../services";
import { runValidators } from "./custom-validators";
import type { Site } from "./site";

/** All that must be found out about an action, by I/O, before it can be judged inside a commit. */
export interface Examination {
  site: Site;
  action: Action;
  /** With links resolved, where the agent is local. */
  effects: Effect[];
  /** Present when the server is to perform it. */
  execution?: Facts["execution"];
  validatorReasons?: Reason[] | undefined;
}

export async function examineAction(
  services: Services,
  site: Site,
  action: Action,
  execute: boolean,
): Promise<Examination> {
  const host = hostOf(services, site);
  const written = analyseAction(action, site);
  const effects = host ? followLinks(written, await host.resolve(linkQueries(written))) : written;
  const examination: Examination = { site, action, effects };
  if (execute) examination.execution = await examineExecution(services, host, examination);
  if (services.validators.length > 0) {
    const { id, ref, agentId, workspace, rawInput } = await findIntent(services.db, {}, site.intentId);
    const intent = { id, ref, agentId, workspace, rawInput };
    examination.validatorReasons = await runValidators(
      services.validators,
      { action, effects, intent },
      services.logger,
    );
  }
  return examination;
}

async function examineExecution(
  services: Services,
  host: WorkspaceHost | undefined,
  { site, action, effects }: Examination,
): Promise<Facts["execution"]> {
  if (!host) {
    throw new RemitError(
      "no_workspace_host",
      "This agent is remote, so Remit only decides and records. Leave out execute.",
    );
  }
  assertPerformable(action);
  const agent = await findAgent(services.db, {}, site.agentId);
  // A command asks whatever it contacts, so only a call's host needs looking up.
  const called =
    action.type === "api_call"
      ? effects.flatMap((effect) => (effect.kind === "network" ? effect.host : []))
      : [];
  return {
    roots: await realFolders(host, rootsOf(agent)),
    sandboxed: host.sandboxed,
    privateHosts: await host.findPrivateHosts(called),
  };
}
