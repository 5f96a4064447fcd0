import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, CommandError, messageOf } from "../../../platform/errors";
import {
  applyChange,
  assertWritable,
  describeChange,
  isChange,
  readText,
  unusable,
  type FileChange,
} from "../connect/file-changes";
import { programWarnings } from "../connect/program-warnings";
import { shellWord } from "../connect/settings/hook-command";
import { machinePath, refuseSudo, type Surroundings } from "../connect/surroundings";
import { forTerminal } from "../output";
import { launchd } from "./launchd";
import { MARK, type ServiceManager, type Step } from "./service-manager";
import { serviceSettings, type ServeFlags } from "./service-settings";
import { systemd } from "./systemd";

/** For each command of the service manager's, and then for the server to answer. */
export const SERVICE_START_SECONDS = 60;
const RETRY_MS = 500;

export interface ServiceFlags extends ServeFlags {
  system?: boolean;
  user?: string;
  dryRun?: boolean;
}

function managerFor(here: Surroundings, { system = false }: ServiceFlags): ServiceManager {
  if (!system) refuseSudo(here, "For a machine-wide service, add --system.");
  return (here.platform === "darwin" ? launchd : systemd)(here, system);
}

function readOwnFile(
  here: Surroundings,
  { system }: ServiceFlags,
  path: string,
): Pick<FileChange, "file" | "before"> {
  const file = system ? machinePath(here, path) : path;
  const before = readText(file);
  if (before === undefined || before.includes(MARK)) return { file, before };
  throw unusable(file, "`remit service install` did not write it, and leaves it alone; move it away first");
}

const show = ({ command }: Step): string => command.map(shellWord).join(" ");

/** Gives what went wrong, if anything did. */
function attempt({ env }: Surroundings, { command: [program, ...args] }: Step): string | undefined {
  const { error, status, stderr } = spawnSync(program, args, {
    env: env as NodeJS.ProcessEnv,
    encoding: "utf8",
    timeout: SERVICE_START_SECONDS * 1000,
  });
  if (codeOf(error) === "ENOENT") return `this machine has no ${program}`;
  return status === 0 ? undefined : (codeOf(error) ?? (forTerminal(stderr) || `status ${status}`));
}

async function eventually(succeeds: () => boolean | Promise<boolean>): Promise<boolean> {
  const deadline = Date.now() + SERVICE_START_SECONDS * 1000;
  while (!(await succeeds())) {
    if (Date.now() > deadline) return false;
    await sleep(RETRY_MS);
  }
  return true;
}

const runsManager = (here: Surroundings, { dryRun }: ServiceFlags): boolean =>
  !dryRun && here.systemRoot === undefined;

async function perform(here: Surroundings, flags: ServiceFlags, steps: Step[]): Promise<void> {
  for (const step of steps) {
    if (!runsManager(here, flags)) {
      here.say(`Would run ${show(step)}`);
      continue;
    }
    let problem = attempt(here, step);
    if (problem && step.retries) await eventually(() => !(problem = attempt(here, step)));
    if (problem && !step.mayFail) throw new CommandError(`\`${show(step)}\` failed: ${problem}`);
  }
}

function change(here: Surroundings, { dryRun }: ServiceFlags, changes: FileChange[]): void {
  for (const each of changes) {
    if (!dryRun) applyChange(each);
    here.say(describeChange(each, dryRun));
  }
}

function checkUser(here: Surroundings, flags: ServiceFlags): void {
  const { system, user } = flags;
  if (Boolean(system) !== (user !== undefined)) {
    throw new CommandError(
      "--system and --user go together: a machine-wide service runs as an OS user of its own.",
      2,
    );
  }
  if (user === undefined) return;
  if (!/^[a-z_][\w.-]{0,31}$/i.test(user))
    throw new CommandError("--user must be the name of an OS user.", 2);
  if (runsManager(here, flags) && attempt(here, { command: ["id", user] })) {
    throw new CommandError(`There is no OS user ${user}; create it first.`, 2);
  }
}

function answers(url: string): Promise<boolean> {
  return fetch(`${url}/healthz`, { signal: AbortSignal.timeout(2000) }).then(
    ({ ok }) => ok,
    () => false,
  );
}

export async function installService(flags: ServiceFlags, here: Surroundings): Promise<void> {
  const manager = managerFor(here, flags);
  checkUser(here, flags);
  // A person's service runs commands for agents with that person's tools.
  const own: Record<string, string> = here.env.PATH ? { PATH: here.env.PATH } : {};
  const settings = serviceSettings(
    here,
    flags,
    flags.system ? { REMIT_DATA_DIR: manager.systemDataDir } : own,
  );
  const files = manager.files.map((file) => {
    const { text, readers } = file.write(settings, flags.user);
    return { ...readOwnFile(here, flags, file.path), after: text, readers };
  });
  const changes = files.filter(isChange);
  if (!flags.dryRun) changes.forEach(assertWritable);

  const isRunning = runsManager(here, flags) && (await answers(settings.url));
  if (isRunning && files.every(({ before }) => before === undefined)) {
    throw new CommandError(`A server is already running at ${settings.url}; stop it, and run this again.`);
  }
  if (isRunning && changes.length === 0)
    return here.say(`Remit is running at ${settings.url}; nothing changed.`);

  change(here, flags, changes);
  const owner = flags.user === undefined ? [] : ["-o", flags.user];
  const makeFolder: Step = { command: ["install", "-d", "-m", "700", ...owner, settings.dataDir] };
  await perform(here, flags, [...(existsSync(settings.dataDir) ? [] : [makeFolder]), ...manager.start]);
  here.say(
    `Its settings: ${Object.keys({ ...settings.open, ...settings.secret }).join(", ")}`,
    `Its data: ${settings.dataDir}`,
    ...manager.notes(settings),
    ...programWarnings(here, { forEveryone: flags.system }),
  );
  if (!runsManager(here, flags)) return here.say("No service manager was run.");
  if (!(await eventually(() => answers(settings.url)))) {
    throw new CommandError(
      `The service is installed, but does not answer at ${settings.url}. Its log has the cause.`,
    );
  }
  here.say(`Remit is running at ${settings.url}`);
}

export async function uninstallService(flags: ServiceFlags, here: Surroundings): Promise<void> {
  const manager = managerFor(here, flags);
  const readers = flags.system ? "everyone" : "own";
  const changes = manager.files
    .map(({ path }): FileChange => ({ ...readOwnFile(here, flags, path), after: undefined, readers }))
    .filter(isChange);
  if (changes.length === 0) {
    return here.say(
      `No ${flags.system ? "machine-wide service" : "service of yours"} is installed; nothing changed.`,
    );
  }
  if (!flags.dryRun) changes.forEach(assertWritable);
  // The files go even if the manager fails, as it does where the service could never be started.
  const warn = (error: unknown): void => here.say(`Warning: ${messageOf(error)}`);
  await perform(here, flags, manager.stop).catch(warn);
  change(here, flags, changes);
  await perform(here, flags, manager.afterRemoval).catch(warn);
  here.say("The data folder is kept. While no server runs, connected clients deny every tool call.");
}
