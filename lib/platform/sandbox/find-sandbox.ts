import { access, constants, stat } from "node:fs/promises";
import path from "node:path";
import { CommandError, messageOf } from "../errors";
import { openBubblewrap } from "./bubblewrap";
import { openContainers } from "./container";
import {
  SANDBOX_KINDS,
  SANDBOX_LIMITS,
  type Sandbox,
  type SandboxKind,
  type SandboxSettings,
} from "./sandbox";
import { sweepScratch } from "./scratch";

/** `lack` completes "There is no sandbox, because …". */
export type FoundSandbox = { sandbox: Sandbox; lack?: undefined } | { sandbox?: undefined; lack: string };

const TRIAL_LIMITS = { cpuSeconds: 10, memoryBytes: 2 ** 28, diskBytes: 2 ** 20, processes: 64 };

async function isProgram(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}

/** As a shell finds it, but never by a relative entry of `PATH`. */
export async function findProgram(name: string): Promise<string> {
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  for (const folder of name.includes("/") ? ["."] : onPath) {
    const program = path.resolve(folder, name);
    if (await isProgram(program)) return program;
  }
  throw new Error("it is not installed");
}

async function open(kind: SandboxKind, image = ""): Promise<Sandbox> {
  if (kind === "bubblewrap") return openBubblewrap(await findProgram("bwrap"));
  const user = `${process.getuid?.() ?? 0}:${process.getgid?.() ?? 0}`;
  return openContainers({ kind, program: await findProgram(kind), image, user });
}

/** Being installed proves little: many systems and containers forbid the namespaces that a sandbox needs. */
async function tryOut(sandbox: Sandbox): Promise<Sandbox> {
  await sweepScratch();
  let output = "";
  const { exitCode } = await sandbox.run({
    argv: ["true"],
    cwd: "/",
    confinement: { mounts: [], concealed: [], carried: [], limits: TRIAL_LIMITS },
    signal: AbortSignal.timeout(SANDBOX_LIMITS.probeSeconds * 1000),
    onOutput: (chunk) => (output += chunk.toString()),
  });
  if (exitCode === 0) return sandbox;
  throw new Error(output.trim().split("\n")[0] || "a trial command failed");
}

/** Runs a trial command. A back end that was asked for by name and does not work is an error. */
export async function findSandbox({ kind, image }: SandboxSettings): Promise<FoundSandbox> {
  if (kind === "off") return { lack: "REMIT_SANDBOX is off" };
  const kinds = kind === "auto" ? SANDBOX_KINDS.filter((one) => one === "bubblewrap" || image) : [kind];
  const faults: string[] = [];
  for (const one of kinds) {
    try {
      return { sandbox: await tryOut(await open(one, image)) };
    } catch (error) {
      faults.push(`${one} cannot be used (${messageOf(error)})`);
    }
  }
  if (kind === "auto") return { lack: faults.join(", and ") };
  throw new CommandError(`REMIT_SANDBOX asks for ${kind}, but ${faults.join()}.`, 2);
}
