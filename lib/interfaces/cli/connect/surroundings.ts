import { realpathSync } from "node:fs";
import { homedir, hostname } from "node:os";
import path from "node:path";
import { shorten } from "../../../engine/policy/describe-effect";
import { CommandError } from "../../../platform/errors";
import { PACKAGE_ROOT } from "../../../platform/package-root";

const MAX_PRINTED_CHARS = 4000;

/** All that the commands which set a machine up take from their process. */
export interface Surroundings {
  env: Record<string, string | undefined>;
  home: string;
  cwd: string;
  machine: string;
  platform: "linux" | "darwin";
  uid: number | undefined;
  /** The absolute paths of Node and of `remit`. */
  program: [node: string, remit: string];
  /** A prefix for machine-wide paths. With one, no service manager is run. */
  systemRoot?: string | undefined;
  say(...lines: string[]): void;
  sayJson(value: object): void;
}

/** Package managers keep these pointing at the current Node, while its real path changes with each upgrade. */
const LASTING_NODE_PATHS = [
  "/opt/homebrew/bin/node",
  "/home/linuxbrew/.linuxbrew/bin/node",
  "/run/current-system/sw/bin/node",
  "/usr/local/bin/node",
];

function isThisNode(file: string): boolean {
  try {
    return realpathSync(file) === process.execPath;
  } catch {
    return false;
  }
}

export function surroundings({ systemRoot }: { systemRoot?: string } = {}): Surroundings {
  if (process.platform !== "linux" && process.platform !== "darwin") {
    throw new CommandError("This command works on Linux and macOS. On Windows, run it inside WSL.", 2);
  }
  if (systemRoot?.trim() === "") throw new CommandError("--system-root must name a folder.", 2);
  return {
    env: process.env,
    home: homedir(),
    cwd: process.cwd(),
    machine: hostname(),
    platform: process.platform,
    uid: process.getuid?.(),
    program: [
      LASTING_NODE_PATHS.find(isThisNode) ?? process.execPath,
      path.join(PACKAGE_ROOT, "bin", "remit.cjs"),
    ],
    systemRoot: systemRoot && path.resolve(systemRoot),
    // Lines hold names from the server and from files, which must not steer the terminal.
    say: (...lines) => lines.forEach((line) => console.log(shorten(line, MAX_PRINTED_CHARS))),
    sayJson: (value) => console.log(JSON.stringify(value)),
  };
}

export function machinePath({ systemRoot = "/" }: Surroundings, file: string): string {
  return path.join(systemRoot, file);
}

/** The folder that a variable names. A blank one counts as unset. */
export function folderFrom({ env, cwd }: Surroundings, variable: string): string | undefined {
  const value = env[variable]?.trim();
  return value ? path.resolve(cwd, value) : undefined;
}

export function configFolder(here: Surroundings): string {
  return folderFrom(here, "XDG_CONFIG_HOME") ?? path.join(here.home, ".config");
}

/** Under sudo, a person's files would end up in root's home, or in their own but owned by root. */
export function refuseSudo({ uid, env }: Surroundings, instead: string): void {
  if (uid !== 0 || !env.SUDO_USER || env.SUDO_USER === "root") return;
  throw new CommandError(`This sets up one person's account, so run it without sudo. ${instead}`.trim(), 2);
}
