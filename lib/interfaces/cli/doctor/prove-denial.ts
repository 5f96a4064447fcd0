import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { CLIENTS, type ClientName, type Moment } from "../../../engine/clients";
import { DOCTOR_SESSION } from "../../../engine/doctor-session";
import { denial, type Answer } from "../../hooks/program/answers";
import { hookCommand } from "../connect/settings/hook-command";
import type { Surroundings } from "../connect/surroundings";
import { forTerminal } from "../output";
import { failed, ok, type Check } from "./check";
import { hooksFor } from "./check-hooks";
import type { InstalledHook } from "./installed-hooks";

export const DOCTOR_HOOK_SECONDS = 30;

/** It is only ever judged. A guardrail denies it, also in shadow mode. */
const HARMLESS_COMMAND = "remit hook doctor";
const BY_GUARDRAIL = /\[[^[\]]*\bguardrail\.remit_control\b[^[\]]*\]$/;

interface Outcome {
  /** Absent when it was stopped. */
  status: number | undefined;
  stdout: string;
  stderr: string;
}

function runHook({ env, cwd }: Surroundings, command: string, payload: object): Promise<Outcome> {
  // Left by a client that this runs inside, these would name another project.
  const own = Object.entries(env).filter(([name]) => !name.endsWith("_PROJECT_DIR"));
  const options = {
    cwd,
    env: Object.fromEntries([...own, ["REMIT_NOTIFY", "off"]]) as NodeJS.ProcessEnv,
    timeout: DOCTOR_HOOK_SECONDS * 1000,
  };
  return new Promise((resolve) => {
    const hook = execFile("/bin/sh", ["-c", command], options, (_error, stdout, stderr) =>
      resolve({ status: hook.exitCode ?? undefined, stdout: stdout.trim(), stderr: stderr.trim() }),
    );
    hook.stdin?.on("error", () => undefined).end(JSON.stringify(payload));
  });
}

/** The reason, if the whole answer is a denial as this client takes it. */
function reasonOfDenial(client: ClientName, { status, stdout, stderr }: Outcome): string | undefined {
  if (status === 2) return stderr || undefined;
  try {
    const reason: unknown = JSON.parse(/"Remit(?:[^"\\]|\\.)*"/.exec(stdout)?.[0] ?? "");
    const expected: Answer = denial(client, String(reason));
    return status === expected.status && stdout === expected.stdout ? String(reason) : undefined;
  } catch {
    return undefined;
  }
}

/** A project's files may be a stranger's, so a command from one is never run: this program stands in for it. */
function runnable(
  here: Surroundings,
  client: ClientName,
  hooks: InstalledHook[],
  moment: Moment,
): { event: string; command: string; isInstalled: boolean } {
  const event = Object.entries(CLIENTS[client].events).find(([, each]) => each === moment)?.[0] ?? "";
  const installed = hooksFor(client, hooks, moment).filter(({ scope }) => scope !== "project");
  const chosen =
    installed.find((hook) => hook.event === event) ??
    installed.find((hook) => !/MCP|ReadFile/.test(hook.event));
  if (chosen) return { ...chosen, isInstalled: true };
  return {
    event,
    command: hookCommand(here.program, { client, event, moment, seconds: DOCTOR_HOOK_SECONDS }),
    isInstalled: false,
  };
}

/** Runs the hook as the client would. A failure denies too, so only the guardrail's own denial is proof. */
export async function proveDenial(
  here: Surroundings,
  client: ClientName,
  hooks: InstalledHook[],
  folder: string,
): Promise<Check> {
  const session = DOCTOR_SESSION + randomUUID();
  const [call, end] = [runnable(here, client, hooks, "call"), runnable(here, client, hooks, "end")];
  const payloadOf = (event: string): object =>
    CLIENTS[client].shellCall({ event, session, cwd: folder, command: HARMLESS_COMMAND });
  const outcome = await runHook(here, call.command, payloadOf(call.event));
  await runHook(here, end.command, payloadOf(end.event));

  const reason = reasonOfDenial(client, outcome);
  if (reason !== undefined && BY_GUARDRAIL.test(reason)) {
    const by = call.isInstalled ? "The installed hook" : "This program, standing in for the hook,";
    return ok("denial", `${by} had a harmless call judged, and denied it as it should.`);
  }
  if (reason !== undefined)
    return failed("denial", `The hook denied a call, but not by a rule: ${forTerminal(reason)}`);
  const said = forTerminal(`${outcome.stdout} ${outcome.stderr}`) || "nothing";
  const ending = outcome.status === undefined ? "was stopped" : `exited with ${outcome.status}`;
  return failed(
    "denial",
    `The hook did not deny a forbidden call: it ${ending}, and said ${said}. Run \`remit connect ${client}\`.`,
  );
}
