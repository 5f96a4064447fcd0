// Installs the dependencies unless they already match the lock file. Plain JavaScript: it runs before tsx exists.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 20)) {
  console.error(`Remit needs Node 20.20 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const packagesOf = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")).packages : {});
const installed = packagesOf("node_modules/.package-lock.json");
const complete = Object.entries(packagesOf("package-lock.json")).every(
  ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
);

if (!complete) {
  console.error("Installing dependencies…");
  // No dependency needs its install script, and Prisma's would download from outside the registry.
  const flags = ["--include=dev", "--ignore-scripts", "--loglevel=error"];
  process.exit(spawnSync("npm", ["ci", ...flags], { stdio: ["ignore", 2, 2] }).status ?? 1);
}
