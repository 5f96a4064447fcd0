import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import type { Layer } from "./layout";
import { openExactly } from "./paths";
import { runJob, type Ending, type Launch } from "./run-job";
import type { Sandbox } from "./sandbox";
import { runProgram } from "./scratch";

export interface Engine {
  kind: "docker" | "podman";
  program: string;
  image: string;
  /** `uid:gid`, so that what the command writes belongs to the server's user. */
  user: string;
}

/** The container ends when its input closes, as that does when the server dies. The relay needs the image's Node. */
const FIRST_PROCESS = `
[ -z "$1" ] || read -r < <(exec node -e "$1" "$2" </dev/null)
shift 2
exec 3<&0
(read -r -u 3; kill -KILL -1) >/dev/null 2>&1 &
"$@" 2>&1 3<&- </dev/null
exit "$?"
`;

/** `--mount` is read as a line of CSV. */
const field = (name: string, value: string): string => `"${name}=${value.replaceAll('"', '""')}"`;

function mountOf(layer: Layer, closedFile: string): string {
  const target = field("target", layer.path);
  if (layer.kind === "bind")
    return `type=bind,${field("source", layer.source)},${target}${layer.writable ? "" : ",readonly"}`;
  return layer.isFolder
    ? `type=tmpfs,${target},readonly`
    : `type=bind,${field("source", closedFile)},${target},readonly`;
}

const closedFileOf = ({ scratch }: Launch): string => path.join(scratch, "closed");

export function containerArguments(engine: Engine, launch: Launch, name: string): string[] {
  const { job, layers, variables, relay } = launch;
  const { cpuSeconds, memoryBytes, diskBytes, processes } = job.confinement.limits;
  return [
    ...["run", "--rm", "--interactive", "--pull=never", `--name=${name}`, "--network=none", "--read-only"],
    ...["--cap-drop=ALL", "--security-opt=no-new-privileges", `--user=${engine.user}`, "--log-driver=none"],
    ...(engine.kind === "podman" && !engine.user.startsWith("0:") ? ["--userns=keep-id"] : []),
    ...[`--memory=${memoryBytes}`, `--memory-swap=${memoryBytes}`, `--pids-limit=${processes}`],
    ...[`--ulimit=cpu=${cpuSeconds}`, `--ulimit=fsize=${diskBytes}`, "--ulimit=core=0"],
    ...layers.map((layer) => `--mount=${mountOf(layer, closedFileOf(launch))}`),
    ...Object.entries(variables).map(([variable, value]) => `--env=${variable}=${value}`),
    ...[`--workdir=${job.cwd}`, "--entrypoint=bash", "--", engine.image, "--noprofile", "--norc", "-c"],
    ...[FIRST_PROCESS, "remit", relay?.script ?? "", relay?.argument ?? "", ...job.argv],
  ];
}

async function launchIn(engine: Engine, launch: Launch): Promise<Ending> {
  const { signal, onOutput } = launch.job;
  if (!onOutput) throw new Error("Only bubblewrap can give a command the terminal.");
  // An engine takes paths and not handles, so a link can only be looked for just beforehand.
  for (const layer of launch.layers)
    if (layer.kind === "bind" && !layer.trusted) await (await openExactly(layer.source)).close();
  await writeFile(closedFileOf(launch), "", { mode: 0 });
  signal.throwIfAborted();

  const name = `remit-${randomUUID()}`;
  const client = spawn(engine.program, containerArguments(engine, launch, name), { detached: true });
  for (const stream of [client.stdout, client.stderr]) stream.on("data", onOutput);
  client.stdin.on("error", () => undefined);
  const stop = (): void => {
    client.stdin.end();
    runProgram(engine.program, ["kill", name]).catch(() => client.kill("SIGKILL"));
  };
  signal.addEventListener("abort", stop);
  try {
    const [status] = (await once(client, "close")) as [number | null];
    return { exitCode: signal.aborted ? undefined : (status ?? undefined) };
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

/** The image provides the system's folders and toolchains, and the host's are not shown. */
export function openContainers(engine: Engine): Sandbox {
  const backEnd = { system: [], launch: (launch: Launch) => launchIn(engine, launch) };
  return { kind: engine.kind, run: (job) => runJob(backEnd, job) };
}
