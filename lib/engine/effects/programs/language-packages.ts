import type { Call } from "../shell/call";
import {
  changesDependencies,
  installs,
  installsGlobally,
  installsNamed,
  publishes,
  runsTask,
  upgradesUnnamed,
} from "./dependencies";
import { rewritesFolder } from "./formatters";
import {
  all,
  can,
  nothing,
  opaque,
  runsOperands,
  standsFor,
  when,
  whenOperand,
  worksInValueOf,
  writesValuesOf,
  type Command,
  type Program,
} from "./program";
import { scaffold } from "./scaffolders";

const RUNS: Command = { stopsAtOperand: true, does: runsOperands() };
const unpublishes = can("package.unpublish");
const changesPyproject = changesDependencies("pyproject.toml");

const PIP: Command = {
  valued:
    "-r --requirement -e --editable -c -i --index-url --extra-index-url -t --target -f --find-links --constraint --timeout --retries --cache-dir --trusted-host --no-binary --only-binary --upgrade-strategy --progress-bar",
  subcommands: {
    "install uninstall sync": all(
      when("--user --system --break-system-packages", installsGlobally, installsNamed),
      writesValuesOf("-t --target"),
    ),
    "list show freeze check index help debug": nothing,
  },
};

/** `uv run script.py` runs it with Python. */
function runInEnvironment(call: Call): void {
  const needsPython = call.has("-m", "--module") || /\.py$|^-$/.test(call.operands[0] ?? "");
  call.run(
    needsPython ? ["python", ...(call.has("-m", "--module") ? ["-m"] : []), ...call.operands] : call.operands,
  );
}

/** `dotnet add [project] package NAME`, or `dotnet package add NAME`. */
function changesPackage(call: Call): void {
  const at = call.operands.findLastIndex((word) => /^(?:package|add|remove)$/.test(word));
  call.can("package.install", at < 0 ? undefined : call.operands[at + 1]);
}

export const LANGUAGE_PACKAGES: Program[] = [
  {
    names: "pip",
    ...PIP,
    examples: {
      "python3 -m pip install -e .": "package.install",
      "pip install -r requirements.txt": "package.install",
      "pip install 'httpx[http2]>=1'": "package.install:httpx",
      "pip3 install --user black": "package.install_global:black",
    },
  },
  {
    names: "uv poetry pdm pipenv hatch rye flit pixi",
    valued:
      "--directory -C --project --python -p --with --without --only --extras -E --group -G --extra --package --env-file --from",
    before: worksInValueOf("--directory -C"),
    subcommands: {
      "add remove": changesPyproject,
      "install uninstall update": installsNamed,
      "sync lock": all(installs, upgradesUnnamed),
      pip: PIP,
      venv: scaffold,
      tool: { subcommands: { "install uninstall upgrade": installsGlobally, run: RUNS } },
      run: { stopsAtOperand: true, does: runInEnvironment },
      publish: publishes,
    },
    examples: {
      "uv add httpx": "package.install:httpx, write pyproject.toml",
      "poetry run rm -r ~": "delete -r ~",
      "uv run pytest": "opaque",
    },
  },
  {
    names: "uvx",
    valued: "--from --with --python",
    ...RUNS,
    examples: { "uvx twine upload dist/*": "package.publish" },
  },
  {
    names: "pipx",
    subcommands: { "install uninstall upgrade": installsGlobally, run: RUNS },
    examples: { "pipx install ruff": "package.install_global:ruff" },
  },
  {
    names: "twine maturin",
    subcommands: { "upload publish": publishes },
    examples: { "twine upload dist/*": "package.publish" },
  },
  {
    names: "conda mamba micromamba",
    valued: "-n --name -p --prefix -c --channel -f --file",
    subcommands: {
      "install create update": installsNamed,
      "remove uninstall": when("--all", installsGlobally, installs),
      env: { subcommands: { remove: installsGlobally } },
      run: RUNS,
    },
    examples: { "conda run -n dev rm a": "delete a", "conda env remove -n dev": "package.install_global" },
  },
  {
    names: "cargo",
    valued: "-p --package -F --features --path --git --version",
    subcommands: {
      "add remove rm": changesDependencies("Cargo.toml"),
      fetch: installs,
      update: all(installs, upgradesUnnamed),
      fmt: when("--check", opaque, whenOperand("--check", opaque, rewritesFolder)),
      fix: rewritesFolder,
      clippy: when("--fix", rewritesFolder, opaque),
      clean: {
        valued: "--target-dir",
        does: all(opaque, (call) =>
          call.values("--target-dir").forEach((folder) => call.delete(folder, true)),
        ),
      },
      "install uninstall": installsGlobally,
      publish: publishes,
      yank: unpublishes,
      release: when("-x --execute", publishes, opaque),
      sqlx: { stopsAtOperand: true, does: standsFor("sqlx") },
    },
    examples: { "cargo add serde": "package.install:serde, write Cargo.toml", "cargo test": "opaque" },
  },
  {
    names: "go",
    wholeWords: true,
    valued: "-o -C -run -tags -ldflags -coverprofile",
    subcommands: {
      "fmt fix": rewritesFolder,
      get: changesDependencies("go.mod"),
      mod: { subcommands: { "tidy download vendor": installs } },
      install: (call) =>
        call.operands.some((name) => name.includes("@")) ? installsGlobally(call) : call.opaque(),
      "build test": all(opaque, writesValuesOf("-o -coverprofile")),
      "version doc list help env": nothing,
    },
    examples: {
      "go get example.com/a": "package.install:example.com/a, write go.mod",
      "go build -o /usr/local/bin/a .": "opaque, write /usr/local/bin/a",
    },
  },
  {
    names: "bundle bundler",
    subcommands: {
      "add remove": changesDependencies("Gemfile"),
      "install update": all(installs, upgradesUnnamed),
      exec: RUNS,
    },
    examples: { "bundle add rack": "package.install:rack, write Gemfile" },
  },
  {
    names: "gem",
    valued: "-v --version",
    subcommands: { "install uninstall update": installsGlobally, push: publishes, yank: unpublishes },
    examples: { "gem push a.gem": "package.publish" },
  },
  {
    names: "composer",
    subcommands: {
      "require remove": changesDependencies("composer.json"),
      "install update": all(installs, upgradesUnnamed),
      global: installsGlobally,
    },
    does: runsTask,
    examples: { "composer require a/b": "package.install:a/b, write composer.json" },
  },
  {
    names: "dotnet",
    subcommands: {
      restore: installs,
      format: when("--verify-no-changes", opaque, rewritesFolder),
      "add remove package": { valued: "-v --version -s --source -f --framework", does: changesPackage },
      tool: when("-g --global", installsGlobally, installs),
      nuget: { subcommands: { push: publishes, delete: unpublishes } },
      ef: { stopsAtOperand: true, does: standsFor("dotnet-ef") },
    },
    examples: {
      "dotnet nuget push a.nupkg": "package.publish",
      "dotnet publish": "opaque",
      "dotnet add app package Serilog -v 4": "package.install:Serilog",
    },
  },
  {
    names: "nuget",
    subcommands: { push: publishes, delete: unpublishes, restore: installs },
    examples: { "nuget push a.nupkg": "package.publish" },
  },
  {
    names: "dart flutter",
    subcommands: {
      pub: {
        subcommands: {
          "add remove": changesDependencies("pubspec.yaml"),
          "get upgrade": installs,
          publish: publishes,
          global: { subcommands: { "activate deactivate": installsGlobally } },
        },
      },
    },
    examples: {
      "flutter pub add http": "package.install:http, write pubspec.yaml",
      "dart pub publish -f": "package.publish",
    },
  },
  {
    names: "pod",
    subcommands: {
      "install update": all(installs, upgradesUnnamed),
      trunk: { subcommands: { push: publishes, "delete deprecate": unpublishes } },
    },
    examples: { "pod trunk push": "package.publish" },
  },
  {
    names: "apt apt-get dnf yum zypper apk brew port snap flatpak choco winget",
    valued: "-o -t",
    subcommands: {
      "install add reinstall remove del uninstall purge autoremove upgrade dist-upgrade full-upgrade erase link unlink":
        when("-s --simulate --dry-run", nothing, installsGlobally),
      bundle: whenOperand("check list dump", nothing, installsGlobally),
      services: {
        subcommands: {
          "start stop restart run kill": (call) => call.can("service.control", call.operands[0]),
        },
        does: nothing,
      },
    },
    examples: {
      "apt-get -y install jq": "package.install_global:jq",
      "brew services stop redis": "service.control:redis",
    },
  },
  {
    names: "dpkg rpm pacman",
    does: when("-l -L -s -q -Q --list --print-architecture", nothing, installsGlobally),
    examples: { "dpkg -i a.deb": "package.install_global:a.deb", "dpkg -l": "" },
  },
];
