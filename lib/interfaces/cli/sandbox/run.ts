import { realpathSync } from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import { isWithin } from "../../../engine/effects/paths";
import type { Verdict } from "../../../features/decisions/verdict";
import type { IntentView } from "../../../features/intents/intent-view";
import type { RunView } from "../../../features/sandbox/run-view";
import { CommandError, messageOf } from "../../../platform/errors";
import type { ApiCaller } from "../api-caller";
import { shellWord } from "../connect/settings/hook-command";
import { findAgentId } from "../everyday/agents";
import type { Server, Verb } from "../everyday/run-verb";
import { forTerminal, wholeForTerminal } from "../output";
import { untilInterrupted } from "../until-interrupted";
import { describeRun } from "./describe-run";

export interface RunFlags {
  command: string[];
  task?: string;
  workspace?: string;
  agent?: string;
  intent?: string;
}

const POLL_SECONDS = 30;
const TITLE_CHARS = 120;

/** The command is no part of the request, whose words would be read as grants and constraints. */
async function openIntent(
  api: ApiCaller,
  command: string,
  { task, workspace = ".", agent }: RunFlags,
): Promise<IntentView> {
  return api("createIntent", {
    rawInput: task ?? "Run a command on a copy of the workspace.",
    structured:
      task === undefined ? { what: `Try ${forTerminal(command, TITLE_CHARS)} on a copy` } : undefined,
    workspace: path.resolve(workspace),
    agentId: agent === undefined ? undefined : await findAgentId(api, agent),
  });
}

/** The command starts where this one did, if that is in the workspace. */
function folderWithin(workspace: string): string | undefined {
  try {
    const root = realpathSync(workspace);
    return (isWithin(process.cwd(), root) && path.relative(root, process.cwd())) || undefined;
  } catch {
    return undefined;
  }
}

export async function untilSettled(api: ApiCaller, started: RunView, signal?: AbortSignal): Promise<RunView> {
  let run = started;
  while (["held", "running", "applying"].includes(run.state))
    run = await api("getSandboxRun", { id: run.id, wait: POLL_SECONDS }, signal);
  return run;
}

const objections = ({ reasons, decision }: Verdict): string =>
  reasons.flatMap((reason) => (reason.decision === decision ? reason.message : [])).join(" ");

async function follow({ api, url }: Server, started: RunView, signal: AbortSignal): Promise<RunView> {
  if (started.state === "held") {
    const verdict = await api("getAction", { id: started.id });
    console.error(forTerminal(`It waits for a person. ${objections(verdict)}`));
    console.error(forTerminal(`${url}/approvals/${verdict.approvalId}`));
  }
  return untilSettled(api, started, signal);
}

function failureOf(verdict: Verdict): string | undefined {
  const { result } = verdict;
  if (!result) return `The command was denied. ${objections(verdict)}`;
  if (result.ok) return undefined;
  return result.exitCode ? `The command failed with exit code ${result.exitCode}.` : "The run failed.";
}

export const run: Verb<RunFlags> = async (server, flags) => {
  const { api, url } = server;
  const command = flags.command.map(shellWord).join(" ");
  const isOwn = flags.intent === undefined;
  const intent = await (flags.intent === undefined
    ? openIntent(api, command, flags)
    : api("getIntent", { id: flags.intent }));
  const giveUp = async (reason: string): Promise<unknown> =>
    isOwn && api("failIntent", { id: intent.id, reason }).catch(() => false);

  const interruption = new AbortController();
  void untilInterrupted().then(() => interruption.abort());
  const input = { id: intent.id, command, cwd: folderWithin(intent.workspace), endIntent: isOwn };
  const started = await api("startSandboxRun", input).catch(async (error: unknown) => {
    await giveUp(forTerminal(messageOf(error)));
    throw error;
  });
  const settled = await follow(server, started, interruption.signal).catch(async (error: unknown) => {
    if (!interruption.signal.aborted) throw error;
    const stopped = await giveUp("It was interrupted at the terminal.");
    throw new CommandError(
      stopped ? "The run was stopped." : `The run goes on, at ${url}/intents/${intent.id}`,
    );
  });

  const verdict = await api("getAction", { id: settled.id });
  const output = stripVTControlCharacters(verdict.result?.output ?? "").replaceAll("\r\n", "\n");
  const printed = output === "" ? [] : [...wholeForTerminal(output.trimEnd()), ""];
  return {
    answer: { ...settled, action: verdict },
    lines: () => [...printed, ...describeRun(settled, url)],
    failure: failureOf(verdict),
  };
};
