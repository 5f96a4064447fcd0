import path from "node:path";
import { CommandError } from "../../../platform/errors";
import { findAgentId } from "../everyday/agents";
import { table, type PageFlags } from "../everyday/layout";
import type { Outcome, Server, Verb } from "../everyday/run-verb";
import { forTerminal, wholeForTerminal } from "../output";
import { untilSettled, whyNotSealed } from "../plans/follow-plan";
import { describePreview, describeReport, describeRunbook } from "./describe";

/** A plan's fixes are proposed just after it is sealed. */
const FIXES_SECONDS = 60;

interface NewRun {
  name: string;
  values: string[];
  agent?: string;
  workspace?: string;
  intent?: string;
  preview?: boolean;
  wait: boolean;
}

export const list: Verb<PageFlags> = async ({ api }, { limit, cursor }) => {
  const page = await api("listRunbooks", { limit, cursor });
  return {
    answer: page,
    lines: () =>
      table(
        page,
        {
          NAME: ({ name }) => name,
          FROM: ({ shipped }) => (shipped ? "Remit" : "an admin"),
          DOES: ({ description }) => description.split(/(?<=\.) /)[0],
        },
        "There are no more runbooks.",
      ),
  };
};

export const show: Verb<{ name: string; yaml?: boolean }> = async ({ api }, { name, yaml }) => {
  const runbook = await api("getRunbook", { name });
  return {
    answer: runbook,
    lines: () => (yaml ? wholeForTerminal(runbook.yaml.trimEnd()) : describeRunbook(runbook)),
  };
};

export const remove: Verb<{ name: string }> = async ({ api }, { name }) => ({
  answer: await api("deleteRunbook", { name }),
  lines: () => [forTerminal(`Deleted ${name}.`)],
});

function parametersOf(values: readonly string[]): Record<string, string> {
  const parameters = new Map<string, string>();
  for (const [index, pair] of values.entries()) {
    const [, name, value = ""] = /^([\w-]+)=(.*)$/s.exec(pair) ?? [];
    if (name === undefined)
      throw new CommandError(`Value ${index + 1} must have the form PARAMETER=VALUE.`, 2);
    if (parameters.has(name)) throw new CommandError(`The parameter ${name} is given twice.`, 2);
    parameters.set(name, value);
  }
  return Object.fromEntries(parameters);
}

async function reported({ api, url }: Server, id: string, wait = 0): Promise<Outcome> {
  const answer = await api("getRunbookReport", { id, wait });
  return { answer, lines: () => describeReport(answer, url) };
}

export const report: Verb<{ plan: string }> = (server, { plan }) => reported(server, plan);

export const run: Verb<NewRun> = async (
  server,
  { name, values, agent, workspace = ".", intent, preview, wait },
) => {
  const { api } = server;
  const request = { name, parameters: parametersOf(values), intentId: intent };
  if (preview) {
    const answer = await api("previewRunbook", request);
    const failure = answer.impact?.decision === "deny" ? "The plan would be denied." : undefined;
    return { answer, failure, lines: () => describePreview(answer) };
  }
  const agentId = agent === undefined ? undefined : await findAgentId(api, agent);
  const first = await api("runRunbook", {
    ...request,
    ...(intent === undefined && { agentId, workspace: path.resolve(workspace) }),
  });
  const plan = wait ? await untilSettled(server, first) : first;
  const failure = wait || plan.status === "failed" ? whyNotSealed(plan) : undefined;
  return { ...(await reported(server, plan.id, wait ? FIXES_SECONDS : 0)), failure };
};
