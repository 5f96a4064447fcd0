import type { Action } from "../../../engine/action";
import type { Verdict } from "../../../features/decisions/verdict";
import { toOperation } from "../../../features/execution/operation";
import { localHost } from "../../../platform/workspace/local-host";
import type { ApiCaller } from "../api-caller";
import { REQUEST, STEPS } from "./script";

const WAIT_SECONDS = 60;
const STEP_LIMITS = { seconds: 60, outputBytes: 65_536 };
const LABELS = { allow: "allowed", ask: "held", deny: "denied" } as const;

export interface Stage {
  /** Calls the API with the agent's key. */
  api: ApiCaller;
  url: string;
  workspace: string;
  /** Aborts at Ctrl-C. */
  signal: AbortSignal;
}

function say(label: string, text: string): void {
  console.log(`  ${label.padEnd(8)} ${text}`);
}

function announce(action: Action, { decision, reasons }: Verdict): void {
  const { command, path } = action.parameters as { command?: string; path?: string };
  say(LABELS[decision], command ?? `${action.type.replace("file_", "")} ${path}`);
  if (decision !== "allow" && reasons[0]) say("", reasons[0].message);
}

async function takeStep(
  { api, url, workspace, signal }: Stage,
  intentId: string,
  action: Action,
): Promise<void> {
  let verdict = await api("proposeAction", { id: intentId, ...action }, signal);
  announce(action, verdict);
  if (verdict.decision === "ask") {
    console.log(`\nApprove or refuse it here:\n  ${url}/approvals/${verdict.approvalId}\n`);
    while (verdict.decision === "ask") {
      verdict = await api("getAction", { id: verdict.id, wait: WAIT_SECONDS }, signal);
    }
    announce(action, verdict);
  }
  if (verdict.decision !== "allow") return;

  const performance = { site: { workspace }, action, effects: verdict.effects, mayReachPrivate: false };
  const outcome = await localHost.run(await toOperation(localHost, performance), { ...STEP_LIMITS, signal });
  await api("reportResult", { id: verdict.id, ...outcome }, signal);
}

/** Works as a connected agent does: it asks before each step, acts only when allowed, and reports the result. */
export async function runScriptedAgent(stage: Stage): Promise<void> {
  const { api, url, workspace } = stage;
  const { id, ref } = await api("createIntent", { rawInput: REQUEST, workspace, channelId: "remit demo" });
  console.log(`The request: ${REQUEST}\nFollow it live at ${url}/intents/${id}\n`);
  try {
    for (const action of STEPS) await takeStep(stage, id, action);
  } catch (error) {
    await api("failIntent", { id, reason: "The demo was stopped." }).catch(() => undefined);
    throw error;
  }
  console.log(`\n${ref} is ${(await api("completeIntent", { id })).status}.`);
}
