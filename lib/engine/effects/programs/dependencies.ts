import { spell } from "../marks";
import { PART } from "../parts";
import type { Call } from "../shell/call";
import { can, nothing, when, type Behaviour } from "./program";
import { runProjectCode } from "./unknown-program";

export const installs = can("package.install");
export const publishes = when("--dry-run", nothing, can("package.publish"));

const REMOVES = /^(?:remove|rm|un|del|uninstall|purge|autoremove|erase)$/;

export const installsGlobally: Behaviour = (call) => {
  const verb = call.subcommands.at(-1) ?? "";
  const removes =
    REMOVES.test(verb) || (verb === "" && call.has("-r", "-R", "-P", "-e", "--remove", "--purge", "--erase"));
  const upgradesAll = call.operands.length === 0 && verb.endsWith("upgrade");
  for (const name of call.operands.length > 0 ? call.operands : [undefined]) {
    const parts = removes ? [PART.removal(name ?? "packages")] : upgradesAll ? [PART.fullUpgrade] : [];
    call.can("package.install_global", name, [], parts);
  }
};

/** An update that names no package takes in every one. */
export const upgradesUnnamed: Behaviour = (call) => {
  const updates =
    /^(?:up|update|upgrade)$/.test(call.subcommands.at(-1) ?? "") ||
    (call.name === "uv" && call.has("--upgrade"));
  if (updates && call.operands.length === 0 && !call.has("--dry-run")) call.alter("dependencies");
};

/** The name in `left-pad@1`, `@scope/name@2`, `httpx[http2]>=1` or `vendor/name:^3`. An address stays whole. */
function packageName(specifier: string): string {
  return specifier.includes("://") ? specifier : specifier.replace(/(?<=.)[@=<>~![;:][^]*/, "");
}

/** Each package that the operands name is a target. Restoring the project's own dependencies has none. */
export const installsNamed: Behaviour = (call) => {
  const named = call.operands
    .map((word) => spell(word))
    .filter((word) => !/^[./]|\.(?:txt|lock|toml|\w\wproj|sln)$/.test(word));
  if (named.length === 0) installs(call);
  upgradesUnnamed(call);
  for (const specifier of named) call.can("package.install", packageName(specifier));
};

/** Installs or removes dependencies. Naming one also changes the manifest. */
export function changesDependencies(manifest: string): Behaviour {
  return (call) => {
    if (call.has("--dry-run")) return;
    if (call.has("-g", "--global") || call.value("--location") === "global") return installsGlobally(call);
    installsNamed(call);
    if (call.operands.length > 0 && !call.has("--no-save")) call.write(manifest);
    else if (!call.isInWorkspace(".")) call.write(".");
  };
}

/** Runs the task that the first operand names. */
export function runsTask(call: Call): void {
  const [task = call.name, ...args] = call.operands;
  runProjectCode(call, task, [...args, ...call.options.map(({ name }) => name)]);
}
