import { readdir, readlink } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { liesIn, realPathOf } from "./paths";

/** The host's programs and libraries, as every sandbox shows them. It is worked out once. */
export interface SystemView {
  /** `source` is real. */
  shown: { path: string; source: string }[];
  links: { path: string; target: string }[];
  /** `PATH`, and what else the toolchains need to find themselves. */
  variables: Record<string, string>;
  node: string;
}

const SYSTEM_FOLDERS = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/snap"];

/** What programs need of `/etc`. The rest of it may hold credentials, which a server that runs as root could read. */
const IN_ETC =
  /^(?:passwd|group|hosts|nsswitch\.conf|ld\.so\..*|alternatives|localtime|timezone|.*-release|debian_version|shells|services|protocols|mime\.types|magic|terminfo|fonts|locale\.alias|inputrc|gitconfig|ca-certificates.*|crypto-policies|java.*|maven|python[\d.]*|perl|php|R|chromium.*|postgresql-common)$/;
const CERTIFICATES = ["ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/ca-trust", "pki/tls/certs"];

/** What a toolchain keeps beside its programs. Whatever else is there, such as a token, stays out. */
const BESIDE_PROGRAMS =
  /^(?:bin|shims|lib|lib64|libexec|include|share|conf|versions?|installs|plugins|\w+env\.d|pyvenv\.cfg|Cellar|opt|ssl)$/;
const BESIDE_GO = /^(?:src|pkg|go\.env|VERSION)$/;

/** What every sandbox has already, from the host or from its image. */
export function isSystemPath(target: string): boolean {
  const folders = [...SYSTEM_FOLDERS, ...CERTIFICATES.map((name) => `/etc/${name}`)];
  return (
    folders.some((folder) => liesIn(target, folder)) || IN_ETC.test(/^\/etc\/([^/]+)/.exec(target)?.[1] ?? "")
  );
}

async function entriesOf(
  folder: string,
  wanted: (name: string, all: string[]) => boolean,
): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names.filter((name) => wanted(name, names)).map((name) => path.join(folder, name));
}

async function toolchainOf(programs: string): Promise<string[]> {
  const prefix = path.dirname(programs);
  if (path.basename(prefix) === "node_modules") return [prefix];
  if (path.basename(prefix) === ".local") return [programs, path.join(prefix, "lib")];
  if (!/^(?:bin|shims)$/.test(path.basename(programs)) || isShared(prefix)) return [programs];
  return entriesOf(
    prefix,
    (name, all) => BESIDE_PROGRAMS.test(name) || (all.includes("go.env") && BESIDE_GO.test(name)),
  );
}

/** The `bin` folders into which a folder's links lead, as when a tool under `/opt` is linked from `/usr/local/bin`. */
async function linkedFrom(programs: string): Promise<string[]> {
  if (/^(?:\/usr)?\/s?bin$|\/\.bin$/.test(programs)) return [];
  const entries = await readdir(programs, { withFileTypes: true }).catch(() => []);
  const links = entries
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => path.join(programs, name));
  const folders = (await Promise.all(links.map(realPathOf))).map((target) => path.dirname(target ?? "/"));
  return folders.filter((folder) => path.basename(folder) === "bin");
}

/** Folders that hold everyone's things, and are no toolchain even when `PATH` names them. */
function isShared(folder: string): boolean {
  return [homedir(), tmpdir(), "/tmp", "/var/tmp"].some((shared) => liesIn(shared, folder));
}

export async function findSystemView(searchPath = process.env.PATH ?? ""): Promise<SystemView> {
  const node = (await realPathOf(process.execPath)) ?? process.execPath;
  const listed = [...searchPath.split(path.delimiter), path.dirname(node), "/usr/bin", "/bin"];
  const real = await Promise.all(listed.filter((folder) => path.isAbsolute(folder)).map(realPathOf));
  const programs = [...new Set(real)].flatMap((folder) => (folder && !isShared(folder) ? folder : []));
  const linked = await Promise.all(programs.map(linkedFrom));
  const toolchains = await Promise.all([...new Set([...programs, ...linked.flat()])].map(toolchainOf));

  // Rust's programs are only proxies, which look in the home for the real ones.
  const rustup = programs
    .filter((folder) => folder.endsWith("/.cargo/bin"))
    .map((folder) => path.resolve(folder, "../../.rustup"))
    .slice(0, 1);
  const variables = { PATH: programs.join(path.delimiter), ...(rustup[0] && { RUSTUP_HOME: rustup[0] }) };

  const view: SystemView = { shown: [], links: [], variables, node };
  const wanted = [
    ...SYSTEM_FOLDERS,
    ...(await entriesOf("/etc", (name) => IN_ETC.test(name))),
    ...CERTIFICATES.map((name) => `/etc/${name}`),
    ...toolchains.flat().sort(),
    ...rustup,
    node,
  ];
  for (const entry of wanted) {
    const source = await realPathOf(entry);
    if (!source || [...view.shown, ...view.links].some((shown) => liesIn(entry, shown.path))) continue;
    if (source !== entry && liesIn(source, "/usr") && SYSTEM_FOLDERS.includes(entry)) {
      view.links.push({ path: entry, target: await readlink(entry) });
    } else view.shown.push({ path: entry, source });
  }
  return view;
}
