import { existsSync, readdirSync } from "node:fs";
import { findSandbox } from "../lib/platform/sandbox/find-sandbox";
import { findOnPath } from "./find-browser";
import { aptInstall, mayUseApt, runInstaller } from "./system-packages";

/** Debian keeps PostgreSQL's server programs off `PATH`, in a folder for each version. */
const POSTGRES_VERSIONS = "/usr/lib/postgresql";

function hasPostgres(): boolean {
  const versions = existsSync(POSTGRES_VERSIONS) ? readdirSync(POSTGRES_VERSIONS) : [];
  return (
    findOnPath("initdb") !== undefined ||
    versions.some((version) => existsSync(`${POSTGRES_VERSIONS}/${version}/bin/initdb`))
  );
}

/** By the name of Debian's package. */
const IS_INSTALLED: Record<string, () => unknown> = {
  bubblewrap: () => findOnPath("bwrap"),
  curl: () => findOnPath("curl"),
  git: () => findOnPath("git"),
  jq: () => findOnPath("jq"),
  "nginx-light": () => findOnPath("nginx") ?? existsSync("/usr/sbin/nginx"),
  openssl: () => findOnPath("openssl"),
  "poppler-utils": () => findOnPath("pdftotext"),
  postgresql: hasPostgres,
};

const findMissing = (): string[] => Object.keys(IS_INSTALLED).filter((name) => !IS_INSTALLED[name]?.());

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

if (findMissing().length > 0 && mayUseApt(["debian", "ubuntu"]))
  runInstaller(
    "The tests need programs that are missing, so they are being installed",
    aptInstall(findMissing()),
  );

const missing = findMissing().join(" ");
if (missing)
  fail(`The tests need more programs. Install them, for example with \`sudo apt-get install ${missing}\`.`);

const { lack } = await findSandbox({ kind: "auto" });
if (lack) console.warn(`The sandbox's tests will fail, because ${lack}. See docs/sandbox.md.`);
