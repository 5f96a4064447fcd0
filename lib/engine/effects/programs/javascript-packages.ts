import type { Call } from "../shell/call";
import { changesDependencies, installs, installsGlobally, publishes, runsTask } from "./dependencies";
import { runCode } from "./interpreters";
import { all, can, nothing, opaque, when, worksInValueOf, type Command, type Program } from "./program";

const changes = changesDependencies("package.json");

function withoutVersion(name: string): string {
  return name.replace(/(?<=.)@[^/@]*$/, "");
}

/** Runs a package's program: `prisma@6` and `@scope/prisma` are both `prisma`. */
function runPackage(call: Call): void {
  const source = call.value("-c", "--call");
  const [name, ...args] = call.operands;
  if (source !== undefined) call.runShell(source);
  else if (name !== undefined) call.run([withoutVersion(name), ...(args[0] === "--" ? args.slice(1) : args)]);
}

const EXECUTES: Command = { valued: "-p --package -c --call", stopsAtOperand: true, does: runPackage };

/** pnpm, Yarn and Bun run a script, or else a dependency's program, by its bare name. */
function runScriptOrProgram(call: Call): void {
  const [name] = call.operands;
  const code = call.name === "bun" ? call.value("-e", "--eval") : undefined;
  if (code !== undefined) runCode(call, code, "javascript");
  else if (name === undefined) (call.name === "yarn" && !call.has("-v") ? installs : nothing)(call);
  else if (
    call.name !== "npm" &&
    call.frame.analysis.knowsProgram(name) &&
    !/^(?:test|format|watch|sync|clear)$/.test(name)
  )
    call.run(call.operands);
  else if (/remit(?:\.c?js)?$/.test(name)) call.run(["remit", ...call.operands.slice(1)]);
  else runsTask(call);
}

function configure(call: Call): void {
  const project = call.value("--location") === "project";
  call.write(project ? ".npmrc" : `${call.frame.analysis.place.home ?? "/~"}/.npmrc`);
}

export const JAVASCRIPT_PACKAGES: Program[] = [
  {
    names: "npm pnpm yarn bun",
    valued:
      "--save-prefix --cache --include --store-dir --reporter --network-timeout --prefix -C --dir --cwd --workspace --filter -F --registry --tag --access --otp --location --loglevel --omit --eval",
    stopsAtOperand: true,
    before: worksInValueOf("--prefix -C --dir --cwd"),
    subcommands: {
      "install i in add uninstall remove rm un update up upgrade": {
        valued: "-w",
        does: (call: Call): void => {
          if (call.args.includes("--prefix")) call.workIn(call.value("--prefix"));
          changes(call);
        },
      },
      "ci dedupe prune rebuild": installs,
      "link unlink": (call) => (call.operands.length > 0 ? installs : installsGlobally)(call),
      global: { subcommands: { "add remove upgrade": installsGlobally }, does: nothing },
      "list ls view info show outdated why explain search root bin prefix whoami help doctor fund ping":
        nothing,
      audit: { subcommands: { fix: all(installs, (call) => call.write("package.json")) }, does: nothing },
      "init version": (call) =>
        call.operands.length > 0 || call.subcommands[0] === "init" ? call.write("package.json") : undefined,
      pkg: { subcommands: { "set delete fix": (call) => call.write("package.json") }, does: nothing },
      publish: publishes,
      "unpublish deprecate": can("package.unpublish"),
      "dist-tag owner access": { subcommands: { "ls list": nothing }, does: publishes },
      npm: { subcommands: { publish: publishes }, does: opaque },
      config: { subcommands: { "set delete": configure }, does: nothing },
      "token login adduser logout": can("secret.read", "registry token"),
      "exec x dlx": EXECUTES,
      "run run-script": { valued: "-w", stopsAtOperand: true, does: runScriptOrProgram },
      create: {
        stopsAtOperand: true,
        does: (call) =>
          call.run([
            `create-${withoutVersion(call.operands[0] ?? "")}`,
            ...call.operands.slice(1).filter((word) => word !== "--"),
          ]),
      },
      workspaces: {
        subcommands: {
          "foreach run": {
            valued: "-j --from --exclude",
            stopsAtOperand: true,
            does: (call) => call.run([call.name, ...call.operands]),
          },
        },
      },
      workspace: { stopsAtOperand: true, does: (call) => call.run([call.name, ...call.operands.slice(1)]) },
    },
    does: when("-e", (call) => runCode(call, call.operands[0] ?? "", "javascript"), runScriptOrProgram),
    examples: {
      "npm ci && npm test": "package.install, opaque",
      "npm install": "package.install",
      "npm i -D left-pad": "package.install:left-pad, write package.json",
      "yarn add @types/node@22": "package.install:@types/node, write package.json",
      "pnpm -C web remove lodash": "package.install:lodash, write web/package.json",
      "npm install --global tsx": "package.install_global:tsx",
      "npm publish --dry-run": "",
      "yarn npm publish": "package.publish",
      "npm unpublish lib --force": "package.unpublish",
      "yarn workspaces foreach -A npm publish": "package.publish",
      "npm run db:push -- --accept-data-loss": "opaque, database.destroy",
      "npm run deploy:prod": "opaque, release.deploy@production",
      "NODE_ENV=production npm run build": "opaque",
      "yarn db:reset": "opaque, database.destroy",
      "pnpm rimraf ~/a": "delete -r ~/a",
      "npm exec -- remit hook": "remit.control:hook",
      "DATABASE_URL=postgres://prod-db.example.com/app npm test":
        "opaque, database.write:prod-db.example.com@production",
      "DATABASE_URL=postgres://localhost/test npm test": "opaque",
    },
  },
  {
    names: "npx pnpx bunx corepack",
    ...EXECUTES,
    examples: {
      "npx -y rimraf@6 dist": "delete -r dist",
      "npx tsc --noEmit": "opaque",
      "npx vite build --outDir ~/site": "opaque, write ~/site",
    },
  },
  {
    names: "deno",
    subcommands: {
      eval: (call) => runCode(call, call.operands[0] ?? "", "javascript"),
      "add remove": changesDependencies("deno.json"),
      publish: publishes,
      task: runsTask,
      run: (call) =>
        /^https?:/.test(call.operands[0] ?? "") ? call.can("code.download_and_run") : runsTask(call),
    },
    examples: { "deno run -A https://example.com/a.ts": "code.download_and_run" },
  },
  {
    names: "lerna changeset vsce ovsx jsr",
    subcommands: { publish: publishes },
    examples: { "npx changeset publish": "package.publish" },
  },
  {
    names: "semantic-release release-it np goreleaser",
    does: when("--snapshot", opaque, publishes),
    examples: { "npx semantic-release": "package.publish" },
  },
];
