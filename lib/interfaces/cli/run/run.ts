import { randomUUID } from "node:crypto";
import { realpath } from "node:fs/promises";
import type { Action } from "../../../engine/action";
import { analyseAction } from "../../../engine/effects/analyse-action";
import type { Verdict } from "../../../features/decisions/verdict";
import type { IntentView } from "../../../features/intents/intent-view";
import { CommandError, messageOf } from "../../../platform/errors";
import { findProgram, findSandbox } from "../../../platform/sandbox/find-sandbox";
import type { Sandbox, SandboxResult } from "../../../platform/sandbox/sandbox";
import { apiCaller } from "../api-caller";
import { agentOf } from "../connect/obtain-agent";
import { shellWord } from "../connect/settings/hook-command";
import type { Surroundings } from "../connect/surroundings";
import { forTerminal } from "../output";
import { confineAgent, type AgentRun } from "./agent-confinement";
import { openDoorway, type RunPlace } from "./doorway";
import { readOptions, type RunFlags } from "./options";
import { untilStopped, watchIntent, whyStopped } from "./watch-intent";

const WAIT_SECONDS = 30;

interface Run extends AgentRun {
  sandbox: Sandbox;
  argv: readonly string[];
  sessionId: string;
  /** Its reason is a sentence. */
  stop: AbortController;
}

type Ending = Pick<SandboxResult, "exitCode" | "notes">;

/** Standard output is the agent's. */
const tell = (sentence: string): void => console.error(`[remit] ${forTerminal(sentence)}`);

/** The whole run is one action, which has the server checkpoint the workspace now and record its changes later. */
function actionOf({ argv, options }: Run): Action {
  const { workspace, destinations, publicWeb, readable } = options;
  const command = argv.map(shellWord).join(" ");
  const added = [
    ...new Set(destinations.map(({ host }) => host)),
    ...(publicWeb ? ["any public host"] : []),
    ...readable,
  ];
  const description = `A whole agent, in a sandbox on its caller's machine${added.length > 0 ? `, which also reaches ${added.join(", ")}` : ""}`;
  const action: Action = { type: "command_execution", parameters: { command }, description };
  // A bare shell seems to change nothing, and so would get no checkpoint.
  const seemsIdle = analyseAction(action, { workspace }).every(
    (effect) => effect.kind === "file" && effect.access === "read",
  );
  return seemsIdle ? { type: "other", parameters: { agent: command }, description } : action;
}

/** Waits for the request's approval and then for the run's own, where either is needed. */
async function obtainLeave(run: Run, opened: IntentView): Promise<{ intent: IntentView; verdict: Verdict }> {
  const { api, options, stop } = run;
  const ask = (approvalId?: string): void =>
    tell(`Waiting for a person to approve it: ${options.connection.url}/approvals/${approvalId}`);
  if (opened.status === "approval_pending") ask(opened.approvalId);
  const isDecided = (intent: IntentView): boolean => intent.status !== "approval_pending" || intent.halted;
  const intent = await watchIntent(api, opened.id, isDecided, stop.signal);
  const obstacle = whyStopped(intent);
  if (obstacle) throw new CommandError(`The agent was not started. ${obstacle}`);

  let verdict = await api("proposeAction", { id: intent.id, ...actionOf(run) });
  if (verdict.decision === "ask") ask(verdict.approvalId);
  while (verdict.decision === "ask")
    verdict = await api("getAction", { id: verdict.id, wait: WAIT_SECONDS }, stop.signal);
  if (verdict.decision === "allow") return { intent, verdict };
  throw new CommandError(`The agent was not started. ${forTerminal(verdict.reasons[0]?.message ?? "")}`);
}

async function runAgent(
  run: Run,
  intent: IntentView,
  verdict: Verdict,
  rules: RunPlace["rules"],
): Promise<Ending> {
  const { api, options, sandbox, argv, program, home, sessionId, stop } = run;
  const { workspace, connection } = options;
  const doorway = await openDoorway(connection, {
    intentId: intent.id,
    sessionId,
    workspace,
    actionId: verdict.id,
    rules,
  });
  const watching = new AbortController();
  try {
    const { confinement, notes } = await confineAgent(run, intent, verdict, doorway);
    void untilStopped(api, intent.id, watching.signal).then(
      (why) => watching.signal.aborted || stop.abort(why),
    );
    const remit = {
      REMIT_URL: `http://127.0.0.1:${doorway.port}`,
      REMIT_KEY: doorway.key,
      REMIT_INTENT: intent.id,
    };
    const result = await sandbox.run({
      // Under the name that was given, since some programs tell by it what they are to do.
      argv: ["bash", "-c", 'exec -a "$0" "$@"', argv[0] ?? program, program, ...argv.slice(1)],
      cwd: workspace,
      home,
      variables: { ...options.variables, ...remit },
      confinement,
      signal: stop.signal,
    });
    const stopped = result.exitCode === undefined && stop.signal.aborted;
    const why = stopped ? [`The agent was ended. ${String(stop.signal.reason)}`] : [];
    return { exitCode: result.exitCode, notes: [...notes, ...result.notes, ...why] };
  } catch (error) {
    return { notes: [`The agent could not be started. ${messageOf(error)}`] };
  } finally {
    watching.abort();
    doorway.close();
  }
}

/** A halted intent is for a person to close. Without a `failure`, the work is reported done. */
async function closeIntent({ api }: Run, id: string, failure: string | undefined): Promise<IntentView> {
  const intent = await api("getIntent", { id });
  if (whyStopped(intent)) return intent;
  return failure === undefined ? api("completeIntent", { id }) : api("failIntent", { id, reason: failure });
}

async function prepare(argv: readonly string[], flags: RunFlags, here: Surroundings): Promise<Run> {
  const [name = ""] = argv;
  const options = readOptions(name, flags, here);
  const program = await findProgram(name).then(
    (found) => realpath(found),
    () => {
      throw new CommandError(`${forTerminal(name)} is not a program that can be run here.`, 2);
    },
  );
  const api = apiCaller(options.connection.url, options.connection.key);
  const agent = await agentOf(api);
  if (!agent) {
    throw new CommandError(
      "REMIT_KEY is a person's token, and `remit run` needs an agent's key. Unset it, or set it to one.",
      2,
    );
  }
  const { sandbox, lack } = await findSandbox({ kind: "auto" });
  if (!sandbox) throw new CommandError(`The agent was not started, because ${lack}.`);
  const home = await realpath(here.home).catch(() => here.home);
  return {
    api,
    here,
    options,
    agent,
    program,
    home,
    sandbox,
    argv,
    sessionId: `run-${randomUUID()}`,
    stop: new AbortController(),
  };
}

/** Gives the agent's exit status, or 1 if it was ended from outside. */
export async function runWholeAgent(
  argv: readonly string[],
  flags: RunFlags,
  here: Surroundings,
): Promise<number> {
  const run = await prepare(argv, flags, here);
  const { api, options, agent, sessionId, stop } = run;
  const interrupt = (): void => stop.abort("`remit run` was interrupted.");
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, interrupt);

  const opened = await api("createIntent", {
    rawInput: flags.task,
    workspace: options.workspace,
    sessionId,
    channelId: "remit run",
  });
  const { id, ref } = opened;
  tell(`${ref}: ${options.connection.url}/intents/${id}`);
  if (agent.location !== "local")
    tell(`${agent.name} is a remote agent, so nothing that it changes can be rolled back.`);
  const { intent, verdict } = await obtainLeave(run, opened).catch(async (error: unknown) => {
    await closeIntent(run, id, "The agent was not started.").catch(() => undefined);
    throw stop.signal.aborted ? new CommandError(String(stop.signal.reason)) : error;
  });

  // From here on, Ctrl-C is for the agent to answer.
  process.off("SIGINT", interrupt).on("SIGINT", () => undefined);
  const { exitCode, notes } = await runAgent(run, intent, verdict, opened.rules);
  notes.forEach(tell);
  const ok = exitCode === 0;
  await api("reportResult", { id: verdict.id, ok, exitCode, output: notes.join("\n") || undefined });
  const failure =
    exitCode === undefined ? "The agent did not run to its end." : `The agent exited with ${exitCode}.`;
  const closed = await closeIntent(run, id, ok ? undefined : failure);
  tell(whyStopped(closed) ?? `${ref} is ${closed.status}.`);
  return exitCode ?? 1;
}
