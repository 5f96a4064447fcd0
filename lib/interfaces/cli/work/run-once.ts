import { StringDecoder } from "node:string_decoder";
import { isWithin } from "../../../engine/effects/paths";
import type { Brief } from "../../../features/roles/brief";
import type { HandoffSummary } from "../../../features/roles/handoff-summary";
import { watch } from "../run/watch-intent";
import { actionOf, launchAgent, tell, untilDecided, type WholeAgent } from "../run/whole-agent";
import { headless } from "./headless";
import { WORK_LIMITS } from "./limits";
import { boundsOf } from "./role-bounds";

/** A person lifts these, and the work can then go on. */
const LIFTABLE = ["agent.paused", "intent.halted"];
const CAUSE_CHARS = 600;

export interface Job {
  /** In the handoff's workspace. */
  worker: WholeAgent;
  handoff: HandoffSummary;
  brief: Brief;
  /** Its reason is a sentence. */
  signal: AbortSignal;
}

/** What it printed once it had ended well, why it failed, or why it is to be tried later. */
export type RunOutcome = { printed: string } | { failure: string } | { postponed: string };

/** The end of a stream, in bounded memory. */
function tailOf(maxChars: number): { add: (chunk: Buffer) => void; text: () => string } {
  const decoder = new StringDecoder();
  let kept = "";
  return {
    add(chunk) {
      kept += decoder.write(chunk);
      if (kept.length > 2 * maxChars) kept = kept.slice(-maxChars);
    },
    text: () => kept.slice(-maxChars),
  };
}

/** From a word's start where one is near, since a secret that has been cut in two may no longer be redacted. */
export function endOf(text: string, maxChars: number): string {
  const end = text.length > maxChars ? text.slice(-maxChars).replace(/^\S{1,300}/, "") : text;
  return end.trim().replaceAll("\0", "").toWellFormed();
}

/** Has the run judged, starts the CLI, and reports how it ended and where it could write. */
export async function runOnce({ worker, handoff, brief, signal }: Job, prompt: string): Promise<RunOutcome> {
  const { api, argv, home, options } = worker;
  const { id, intentId } = handoff;
  const [intent, bounds] = await Promise.all([
    api("getIntent", { id: intentId }, signal),
    boundsOf(brief, home),
  ]);
  const verdict = await untilDecided(
    worker,
    await api("startHandoffRun", { id, action: actionOf(worker) }),
    signal,
  );
  if (verdict.decision !== "allow") {
    const reasons = verdict.reasons.filter(({ decision }) => decision === "deny");
    const why = `The agent was not started. ${reasons[0]?.message ?? ""}`;
    return reasons.some(({ rule }) => LIFTABLE.includes(rule)) ? { postponed: why } : { failure: why };
  }

  const [output, errors] = [tailOf(WORK_LIMITS.answerChars), tailOf(2 * WORK_LIMITS.keptOutputChars)];
  const streams = { input: prompt, onOutput: output.add, onErrorOutput: errors.add };
  const { exitCode, notes, mounts } = await launchAgent(
    { ...worker, argv: headless(argv) },
    { intent, verdict, place: { handoffId: id }, signal, bounds, streams },
  );
  notes.forEach(tell);
  const [ok, printed] = [exitCode === 0, output.text()];
  const said = ok ? printed : `${printed}\n${errors.text()}`;
  const report = {
    id,
    actionId: verdict.id,
    ok,
    exitCode,
    output: [endOf(said, WORK_LIMITS.keptOutputChars), ...notes].join("\n"),
    mounts: mounts.filter(({ path }) => isWithin(path, options.workspace)),
  };
  await watch(() => api("finishHandoffRun", report));
  if (signal.aborted) return { postponed: String(signal.reason) };
  if (ok) return { printed };
  const ending = exitCode === undefined ? "did not run to its end" : `exited with ${exitCode}`;
  return { failure: [`${argv[0]} ${ending}.`, ...notes, endOf(said, CAUSE_CHARS)].join(" ") };
}
