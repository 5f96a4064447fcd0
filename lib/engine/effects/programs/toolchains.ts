import type { Call } from "../shell/call";
import { installsGlobally } from "./dependencies";
import { runsOperands, type Command, type Program } from "./program";

const RUNS: Command = { valued: "--node --npm --yarn --using", stopsAtOperand: true, does: runsOperands() };

/** `nvm exec 20 npm test` may leave out the version. */
function runAfterVersion(call: Call): void {
  runsOperands(/^(?:v?\d|lts|default$)/.test(call.operands[0] ?? "") ? 1 : 0)(call);
}

function enterNixShell(call: Call): void {
  call.opaque();
  const at = call.args.findIndex((word) => word === "-c" || word === "--command" || word === "--run");
  if (at < 0) return;
  if (call.name === "nix-shell") call.runShell(call.args[at + 1] ?? "");
  else call.run(call.args.slice(at + 1));
}

/** Version managers, as far as they run another program or remove a toolchain. */
export const TOOLCHAINS: Program[] = [
  {
    names: "asdf pyenv rbenv nodenv fnm",
    subcommands: { exec: RUNS, uninstall: installsGlobally },
    examples: { "asdf exec npm publish": "package.publish", "pyenv versions": "opaque" },
  },
  { names: "volta", subcommands: { run: RUNS }, examples: { "volta run --node 20 rm a": "delete a" } },
  {
    names: "nvm",
    subcommands: { exec: { stopsAtOperand: true, does: runAfterVersion }, uninstall: installsGlobally },
    examples: { "nvm exec 20 rm a": "delete a", "nvm exec rm a": "delete a" },
  },
  {
    names: "nix nix-shell",
    does: enterNixShell,
    examples: {
      "nix develop -c rm a": "opaque, delete a",
      "nix-shell -p jq --run 'rm a'": "opaque, delete a",
    },
  },
  {
    names: "rustup",
    subcommands: {
      run: { stopsAtOperand: true, does: runsOperands(1) },
      uninstall: installsGlobally,
      "self toolchain": { subcommands: { "uninstall remove": installsGlobally } },
    },
    examples: {
      "rustup run nightly cargo publish": "package.publish",
      "rustup self uninstall": "package.install_global",
    },
  },
  { names: "devbox", subcommands: { run: RUNS }, examples: { "devbox run -- git push": "git.push" } },
];
