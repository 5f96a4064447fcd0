import type { AgentView } from "../../../features/agents/agents";
import { CommandError } from "../../../platform/errors";
import { forTerminal } from "../output";
import { findAgentId } from "./agents";
import type { Verb } from "./run-verb";

interface Target {
  agent?: string;
  all?: boolean;
  reason?: string;
}

function stateOf({ name, paused, pause }: AgentView): string {
  const who = forTerminal(name);
  if (pause) return `${who} is paused: its actions are denied until it is resumed.`;
  return paused
    ? `${who} still waits, as all agents are paused. \`remit resume --all\` lifts that.`
    : `${who} may act again.`;
}

function switching(verb: "pause" | "resume", doneForAll: string): Verb<Target> {
  return async ({ api }, { agent, all = false, reason }) => {
    if (all === (agent !== undefined)) throw new CommandError(`Name one agent to ${verb}, or give --all.`, 2);
    if (agent === undefined)
      return { answer: await api(`${verb}AllAgents`, { reason }), lines: () => [doneForAll] };
    const answer = await api(`${verb}Agent`, { id: await findAgentId(api, agent), reason });
    return { answer, lines: () => [stateOf(answer)] };
  };
}

export const pause = switching(
  "pause",
  "All agents are paused: their actions are denied until `remit resume --all`.",
);
export const resume = switching("resume", "Agents may act again, except those with a pause of their own.");
