import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";

const PEERS = path.resolve(import.meta.dirname, "..", "..", ".cache", "peers");

/**
 * Installs a program that a benchmark compares Remit with, unless an earlier run finished doing so. `spec` is
 * `name@version`, and its install scripts are not run. Returns the folder that holds its `node_modules`.
 */
export function installPeer(spec: string): Promise<string> {
  if (!/^(@[\w.-]+\/)?[\w.-]+@\d+\.\d+\.\d+$/.test(spec))
    return Promise.reject(new Error(`${spec} must name a package and its exact version.`));
  const folder = path.join(PEERS, spec.replace(/^@/, "").replace(/[/@]/g, "-"));
  const finished = path.join(folder, "installed");
  if (existsSync(finished)) return Promise.resolve(folder);

  console.log(`Installing ${spec} to compare with.`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(path.join(folder, "package.json"), JSON.stringify({ private: true }));
  const options = ["--prefix", folder, "--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", ["install", spec, ...options], { cwd: folder, stdio: "inherit" });
  if (status !== 0) return Promise.reject(new Error(`npm could not install ${spec}.`));
  writeFileSync(finished, "");
  return Promise.resolve(folder);
}
