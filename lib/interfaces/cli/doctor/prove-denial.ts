import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { CLIENTS, type ClientName, type Moment } from "../../hooks/clients";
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

/** A shell call as each client would send it. Its session's end needs nothing more. */
function payloadOf(client: ClientName, event: string, session: string, cwd: string): object {
  const input = { command: HARMLESS_COMMAND };
  const likeClaude = {
    session_id: session,
    cwd,
    hook_event_name: event,
    transcript_path: "",
    tool_input: input,
  };
  switch (client) {
    case "claude-code":
    case "codex":
      return { ...likeClaude, tool_name: "Bash", tool_use_id: session };
    case "gemini-cli":
      return { ...likeClaude, tool_name: "run_shell_command" };
    case "copilot-cli":
      return { sessionId: session, cwd, toolName: "bash", toolArgs: input };
    case "cursor":
      return {
        ...input,
        conversation_id: session,
        workspace_roots: [cwd],
        cwd,
        tool_name: "Shell",
        tool_input: input,
      };
    case "opencode":
      return {
        sessionId: session,
        cwd,
        input: { tool: "bash", sessionID: session },
        output: { args: input },
      };
  }
}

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
  const session = `remit-doctor-${randomUUID()}`;
  const [call, end] = [runnable(here, client, hooks, "call"), runnable(here, client, hooks, "end")];
  const outcome = await runHook(here, call.command, payloadOf(client, call.event, session, folder));
  await runHook(here, end.command, payloadOf(client, end.event, session, folder));

  const reason = reasonOfDenial(client, outcome);
  if (reason !== undefined && BY_GUARDRAIL.test(reason)) {
    const by = call.isInstalled ? "The installed hook" : "This program, standing in for the hook,";
    return ok("denial", `${by} had a harmless call judged, and denied it as it should.`);
  }
  if (reason !== undefined)
    return failed("denial", `The hook denied a call, but not by policy: ${forTerminal(reason)}`);
  const said = forTerminal(`${outcome.stdout} ${outcome.stderr}`) || "nothing";
  const ending = outcome.status === undefined ? "was stopped" : `exited with ${outcome.status}`;
  return failed(
    "denial",
    `The hook did not deny a forbidden call: it ${ending}, and said ${said}. Run \`remit connect ${client}\`.`,
  );
}
