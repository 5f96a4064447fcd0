import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface ServerProcess {
  url: string;
  pid: number | undefined;
  stop(): Promise<unknown>;
}

/** Runs a Node program that prints its address on its first line. */
export async function startProcess(args: string[], env: object = {}): Promise<ServerProcess> {
  const child = spawn(process.execPath, args, {
    env: env as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  for await (const line of createInterface({ input: child.stdout })) {
    const url = /http:\S+/.exec(line)?.[0];
    if (url) return { url, pid: child.pid, stop: () => (child.kill(), exited) };
  }
  throw new Error(`${args.join(" ")} ended before it was ready`);
}
