import { spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { MCP_LIMITS } from "../../../features/mcp/limits";
import { codeOf, CommandError, messageOf } from "../../../platform/errors";
import type { Relay } from "../../mcp/stdio/relay";
import { untilInterrupted } from "../until-interrupted";

/** For a server to end by itself, and then again after SIGTERM. */
const GRACE_MS = 2000;

export interface ServerProcess {
  process: ChildProcessByStdio<Writable, Readable, null>;
  exited: Promise<unknown>;
  endsSoon: () => Promise<boolean>;
  stop(): Promise<void>;
}

export async function startServerProcess(program: string, operands: string[]): Promise<ServerProcess> {
  // With the agent's key, a server could act in its name.
  const env = { ...process.env, REMIT_KEY: undefined };
  let child: ServerProcess["process"];
  try {
    child = spawn(program, operands, { env, stdio: ["pipe", "pipe", "inherit"] });
    await once(child, "spawn");
  } catch (error) {
    throw new CommandError(`${program} cannot be started (${codeOf(error) ?? messageOf(error)}).`, 2);
  }
  const exited = once(child, "exit").then(() => true);
  // Its exit says more than a broken pipe does.
  child.stdin.on("error", () => undefined);
  const endsSoon = (): Promise<boolean> => Promise.race([exited, sleep(GRACE_MS, false)]);
  return {
    process: child,
    exited,
    endsSoon,
    async stop() {
      child.kill("SIGTERM");
      if (!(await endsSoon())) child.kill("SIGKILL");
    },
  };
}

/** True when it was the client that ended things. Calls that have been forwarded may still finish. */
export async function untilEitherEnds(relay: Relay, server: ServerProcess): Promise<boolean> {
  let isWanted = false;
  const clientLeft = relay.clientDone.then(async () => {
    isWanted = true;
    server.process.stdin.end();
    const deadline = process.uptime() + MCP_LIMITS.lastCallsSeconds;
    while (!(await server.endsSoon()) && relay.hasOpenCalls && process.uptime() < deadline);
  });
  const interrupted = untilInterrupted().then(() => (isWanted = true));
  await Promise.race([clientLeft, interrupted, server.exited, relay.serverDone.then(server.endsSoon)]);
  // What it printed last is read first, unless a child that it left behind keeps the pipe open.
  const { exitCode, signalCode } = server.process;
  if ((exitCode ?? signalCode) !== null) await Promise.race([relay.serverDone, sleep(GRACE_MS)]);
  return isWanted;
}
