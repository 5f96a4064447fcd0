import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { findOnPath } from "./find-browser";

/** Whether this is root, on one of the given distributions. */
export function mayUseApt(distributions: readonly string[]): boolean {
  const release = existsSync("/etc/os-release") ? readFileSync("/etc/os-release", "utf8") : "";
  const isKnown = distributions.includes(/^ID=(\w+)$/m.exec(release)?.[1] ?? "");
  return isKnown && process.getuid?.() === 0 && findOnPath("apt-get") !== undefined;
}

export function aptInstall(packages: readonly string[]): string {
  return `apt-get update -qq && apt-get install -y -qq --no-install-recommends ${packages.join(" ")}`;
}

export function runInstaller(why: string, command: string, cwd?: string): void {
  console.log(`${why}:\n  ${command}`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  spawnSync(command, { shell: true, stdio: "inherit", env, cwd });
}
