import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { messageOf } from "../errors";
import { carryIn, carryOut, type Carried } from "./carry";
import { layOut, type Layer } from "./layout";
import { liesIn } from "./paths";
import { startProxy, type Proxy } from "./proxy";
import { planRelay, PROXY_SOCKET, type Relay } from "./relay";
import type { LimitName, ResourceLimits, SandboxJob, SandboxResult } from "./sandbox";
import { makeScratch, removeTree } from "./scratch";
import type { SystemView } from "./system-view";

/** A job with all that the back ends share worked out. */
export interface Launch {
  job: SandboxJob;
  layers: Layer[];
  variables: Record<string, string>;
  relay: Relay | undefined;
  /** A folder of Remit's for this job, which the command does not see. */
  scratch: string;
}

export type Ending = Pick<SandboxResult, "exitCode" | "usage" | "exceeded">;

export interface BackEnd {
  system: SystemView["shown"];
  launch(launch: Launch): Promise<Ending>;
}

const TEMP_FOLDERS = ["/tmp", "/var/tmp", "/dev/shm"];
const DEFAULT_HOME = "/home/sandbox";
/** The profile shows the agent's own caches read-only, and these tools stop when they cannot write to theirs. */
const CACHES = {
  GOCACHE: "/tmp/.cache/go-build",
  PIP_CACHE_DIR: "/tmp/.cache/pip",
  UV_CACHE_DIR: "/tmp/.cache/uv",
};

const LIMIT_NAMES: Record<LimitName, (limits: ResourceLimits) => string> = {
  cpuSeconds: ({ cpuSeconds }) => `CPU limit of ${cpuSeconds} s`,
  memoryBytes: ({ memoryBytes }) => `memory limit of ${memoryBytes} bytes`,
  diskBytes: ({ diskBytes }) => `disk limit of ${diskBytes} bytes`,
  processes: ({ processes }) => `limit of ${processes} processes`,
};

/** Those of this process's variables that are set. By default, all that a command takes from the server. */
export function inheritedVariables(
  names: readonly string[] = ["LANG", "LC_ALL", "TZ"],
): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => (process.env[name] === undefined ? [] : [[name, process.env[name]]])),
  );
}

async function putInPlace(carried: readonly Carried[]): Promise<string[]> {
  const faults: string[] = [];
  for (const one of carried) {
    await carryOut(one).catch((error: unknown) =>
      faults.push(`${one.path} could not be put in place: ${messageOf(error)}`),
    );
  }
  return faults;
}

export async function runJob(backEnd: BackEnd, job: SandboxJob): Promise<SandboxResult> {
  const { confinement, signal, home = DEFAULT_HOME } = job;
  const { network, limits } = confinement;
  const scratch = await makeScratch();
  const privateRoot = path.join(scratch, "root");
  const concealed = [...confinement.concealed, path.dirname(scratch)];
  let proxy: Proxy | undefined;
  try {
    const carried: Carried[] = [];
    for (const target of confinement.carried) {
      if (concealed.some((folder) => liesIn(target, folder) || liesIn(folder, target))) continue;
      carried.push(await carryIn(target, privateRoot, signal));
    }
    for (const target of confinement.borrowed ?? []) await carryIn(target, privateRoot, signal);
    for (const [target, text] of Object.entries(confinement.given ?? {})) {
      await mkdir(path.join(privateRoot, path.dirname(target)), { recursive: true });
      await writeFile(path.join(privateRoot, target), text, { mode: 0o600 });
    }
    const privateFolders = [...TEMP_FOLDERS, home, ...carried.map(({ folder }) => folder)];
    const layers = await layOut(
      { ...confinement, concealed },
      {
        system: backEnd.system,
        privateFolders: privateFolders.filter((one) => one !== "/"),
        privateRoot,
        cwd: job.cwd,
      },
    );
    if (network) {
      const source = path.join(scratch, "proxy");
      proxy = await startProxy(source, network);
      layers.push({ kind: "bind", path: PROXY_SOCKET, source, writable: true, trusted: true });
    }
    const relay = network && (await planRelay(network));
    const variables = {
      ...inheritedVariables(),
      ...CACHES,
      HOME: home,
      ...job.variables,
      ...relay?.variables,
    };

    signal.throwIfAborted();
    const ending = await backEnd.launch({ job, layers, variables, relay, scratch });
    const faults = await putInPlace(carried);
    const stopped = ending.exceeded ? [`It was stopped at the ${LIMIT_NAMES[ending.exceeded](limits)}.`] : [];
    return {
      ...ending,
      exitCode: ending.exceeded || faults.length > 0 ? undefined : ending.exitCode,
      refused: [...(proxy?.refusals.keys() ?? [])],
      notes: [...(proxy?.refusals.values() ?? []), ...faults, ...stopped],
    };
  } finally {
    proxy?.close();
    await removeTree(scratch);
  }
}
