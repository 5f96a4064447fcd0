import type { Call } from "../shell/call";
import { can, nothing, when, type Behaviour } from "./program";
import { runProjectCode } from "./unknown-program";

export const installs = can("package.install");
export const publishes = when("--dry-run", nothing, can("package.publish"));

export const installsGlobally: Behaviour = (call) => {
  for (const name of call.operands.length > 0 ? call.operands : [undefined])
    call.can("package.install_global", name);
};

/** Installs or removes dependencies. Naming one also changes the manifest. */
export function changesDependencies(manifest: string): Behaviour {
  return (call) => {
    if (call.has("--dry-run")) return;
    if (call.has("-g", "--global") || call.value("--location") === "global") return installsGlobally(call);
    call.can("package.install");
    if (call.operands.length > 0 && !call.has("--no-save")) call.write(manifest);
    else if (!call.isInWorkspace(".")) call.write(".");
  };
}

/** Runs the task that the first operand names. */
export function runsTask(call: Call): void {
  const [task = call.name, ...args] = call.operands;
  runProjectCode(call, task, [...args, ...call.options.map(({ name }) => name)]);
}
