import { randomUUID } from "node:crypto";
import type { Verdict } from "../../../features/decisions/verdict";
import type { IntentView } from "../../../features/intents/intent-view";
import { CommandError } from "../../../platform/errors";
import type { Surroundings } from "../connect/surroundings";
import { forTerminal } from "../output";
import type { RunFlags } from "./options";
import { untilStopped, watchIntent, whyStopped } from "./watch-intent";
import {
  actionOf,
  launchAgent,
  prepareAgent,
  tell,
  tellOfApproval,
  untilDecided,
  type WholeAgent,
} from "./whole-agent";

/** Waits for the request's approval and then for the run's own, where either is needed. */
async function obtainLeave(
  run: WholeAgent,
  opened: IntentView,
  signal: AbortSignal,
): Promise<{ intent: IntentView; verdict: Verdict }> {
  const { api } = run;
  if (opened.status === "approval_pending") tellOfApproval(run, opened.approvalId);
  const isDecided = (intent: IntentView): boolean => intent.status !== "approval_pending" || intent.halted;
  const intent = await watchIntent(api, opened.id, isDecided, signal);
  const obstacle = whyStopped(intent);
  if (obstacle) throw new CommandError(`The agent was not started. ${obstacle}`);

  const proposed = await api("proposeAction", { id: intent.id, ...actionOf(run) });
  const verdict = await untilDecided(run, proposed, signal);
  if (verdict.decision === "allow") return { intent, verdict };
  throw new CommandError(`The agent was not started. ${forTerminal(verdict.reasons[0]?.message ?? "")}`);
}

/** A halted intent is for a person to close. Without a `failure`, the work is reported done. */
async function closeIntent(
  { api }: WholeAgent,
  id: string,
  failure: string | undefined,
): Promise<IntentView> {
  const intent = await api("getIntent", { id });
  if (whyStopped(intent)) return intent;
  return failure === undefined ? api("completeIntent", { id }) : api("failIntent", { id, reason: failure });
}

/** Gives the agent's exit status, or 1 if it was ended from outside. */
export async function runWholeAgent(
  argv: readonly string[],
  flags: RunFlags & { task: string },
  here: Surroundings,
): Promise<number> {
  const run = await prepareAgent(argv, flags, here);
  const { api, options, agent } = run;
  const [sessionId, stop] = [`run-${randomUUID()}`, new AbortController()];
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
  const { intent, verdict } = await obtainLeave(run, opened, stop.signal).catch(async (error: unknown) => {
    await closeIntent(run, id, "The agent was not started.").catch(() => undefined);
    throw stop.signal.aborted ? new CommandError(String(stop.signal.reason)) : error;
  });

  // From here on, Ctrl-C is for the agent to answer.
  process.off("SIGINT", interrupt).on("SIGINT", () => undefined);
  const watching = new AbortController();
  void untilStopped(api, id, watching.signal).then((why) => watching.signal.aborted || stop.abort(why));
  const launch = { intent, verdict, place: { sessionId, rules: opened.rules }, signal: stop.signal };
  const { exitCode, notes } = await launchAgent(run, launch).finally(() => watching.abort());
  notes.forEach(tell);
  const ok = exitCode === 0;
  await api("reportResult", { id: verdict.id, ok, exitCode, output: notes.join("\n") || undefined });
  const failure =
    exitCode === undefined ? "The agent did not run to its end." : `The agent exited with ${exitCode}.`;
  const closed = await closeIntent(run, id, ok ? undefined : failure);
  tell(whyStopped(closed) ?? `${ref} is ${closed.status}.`);
  return exitCode ?? 1;
}
