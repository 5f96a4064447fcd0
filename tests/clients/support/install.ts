import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { PROJECT_ROOT } from "../../support/remit-process";

/** Each version has a folder of its own, so changing a pin installs afresh. */
export const folderOf = ({ program, version }) =>
  path.join(PROJECT_ROOT, ".cache", "clients", `${program}-${version}`);

export const binFolderOf = (driver) => path.join(folderOf(driver), "node_modules", ".bin");

/** Installs the client from its maker's package, unless an earlier run finished doing so. */
export function install(driver) {
  const folder = folderOf(driver);
  const finished = path.join(folder, "installed");
  if (existsSync(finished)) return;

  const wanted = `${driver.package}@${driver.version}`;
  console.log(`Installing ${wanted} into ${path.relative(PROJECT_ROOT, folder)}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const manifest = {
    private: true,
    dependencies: { [driver.package]: driver.version },
    // Claude Code's and OpenCode's scripts put their native program in place. The other two would compile add-ons.
    allowScripts: { [driver.package]: true, "@github/keytar": false, "node-pty": false },
  };
  writeFileSync(path.join(folder, "package.json"), JSON.stringify(manifest));
  const options = ["--prefix", folder, "--no-package-lock", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", ["install", ...options], { cwd: folder, stdio: "inherit" });
  if (status !== 0) throw new Error(`npm could not install ${wanted}.`);
  writeFileSync(finished, "");
}
