// Debian's package is only unpacked: installing it would leave a service listening on every address.
import { existsSync, mkdirSync } from "node:fs";
import path from "node:path";
import { findOnPath } from "./find-browser";
import { mayUseApt, runInstaller } from "./system-packages";

const FOLDER = path.resolve(import.meta.dirname, "..", ".cache", "prometheus");
const UNPACKED = path.join(FOLDER, "usr", "bin", "prometheus");

/** The program's path. As root on Debian or Ubuntu, it is fetched if it is missing. */
export function ensurePrometheus(): string {
  const installed = findOnPath("prometheus");
  if (installed) return installed;
  if (!existsSync(UNPACKED) && mayUseApt(["debian", "ubuntu"])) {
    mkdirSync(FOLDER, { recursive: true });
    const fetch = "apt-get update -qq && apt-get download -qq -o APT::Sandbox::User=root prometheus";
    runInstaller("Prometheus is being unpacked", `${fetch} && dpkg-deb -x ./*.deb . && rm ./*.deb`, FOLDER);
  }
  if (!existsSync(UNPACKED)) throw new Error("This test needs `prometheus` on PATH.");
  return UNPACKED;
}
