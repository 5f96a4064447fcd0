import type { Call } from "../shell/call";
import { publishes, runsTask } from "./dependencies";
import { all, nothing, runsOperands, when, worksInValueOf, type Program } from "./program";
import { runProjectCode } from "./unknown-program";

function runTargets(call: Call): void {
  const targets = call.operands.filter((word) => !word.includes("=") && !/^\d+$/.test(word));
  for (const target of targets.length > 0 ? targets : [""])
    runProjectCode(call, `${call.name} ${target}`.trim(), [], target);
  if (call.name.endsWith("make") && targets.some((target) => /^(?:un)?install$/.test(target))) {
    const prefix = call.operands.map((word) => /^(?:DESTDIR|PREFIX)=(.+)/i.exec(word)?.[1]).find(Boolean);
    installs(call, prefix ?? call.variable("DESTDIR"));
  }
}

function installs(call: Call, prefix: string | undefined): void {
  if (prefix === undefined) call.can("package.install_global");
  else call.write(prefix, true);
}

function buildsOrInstalls(call: Call): void {
  call.opaque();
  if (call.has("--install") || [...call.operands, ...call.values("--target")].includes("install"))
    installs(call, call.value("--prefix", "--destdir") ?? call.variable("DESTDIR"));
}

const PUBLISHING_GOAL =
  /(?:^|:)(?:deploy|release:perform|publish(?!\w{0,80}Local)\w{0,80}|jib|appDistributionUpload\w*)$/;
const DESTROYING_GOAL = /(?:flyway:?clean|dropAll)$/i;

function runGoals(call: Call): void {
  if (call.operands.some((goal) => DESTROYING_GOAL.test(goal))) call.can("database.destroy");
  else if (call.operands.some((goal) => PUBLISHING_GOAL.test(goal))) publishes(call);
  else call.opaque();
}

export const BUILD_TOOLS: Program[] = [
  {
    names: "make gmake just task mage invoke",
    valued: "-C --directory -f --file --justfile",
    does: all(worksInValueOf("-C --directory"), when("-n --dry-run --list -l", nothing, runTargets)),
    examples: {
      "make -j 4 test": "opaque",
      "make build deploy ENV=staging": "opaque, release.deploy@staging",
      "./configure && make install": "opaque, package.install_global",
      "make install PREFIX=/usr": "opaque, write -r /usr",
      "make -n deploy": "",
      "make test-deploy": "opaque",
      "make tf-apply docker-push": "opaque, infrastructure.change, package.publish",
    },
  },
  {
    names: "cmake ninja meson",
    valued: "--prefix --destdir --target -C -B -S",
    does: buildsOrInstalls,
    examples: {
      "cmake --install build": "opaque, package.install_global",
      "cmake --install build --prefix out": "opaque, write -r out",
      "ninja -C build": "opaque",
    },
  },
  {
    names: "mise turbo nx",
    subcommands: { run: runsTask, "exec x": (call) => call.run(call.operands.slice(call.dashesAt ?? 0)) },
    does: runsTask,
    examples: { "mise run deploy": "opaque, release.deploy", "mise exec node@20 -- rm a": "delete a" },
  },
  {
    names: "dotenv dotenvx direnv",
    valued: "-e -f",
    subcommands: {
      run: { stopsAtOperand: true, does: runsOperands() },
      exec: { stopsAtOperand: true, does: runsOperands(1) },
    },
    stopsAtOperand: true,
    before: (call) => call.values("-e", "-f").forEach((file) => call.setEnvironment(`DOTENV_ENV=${file}`)),
    does: runsOperands(),
    examples: { "dotenv -e .env.production -- prisma migrate reset": "database.destroy@production" },
  },
  {
    names: "mvn mvnw gradle gradlew sbt",
    valued: "-x --exclude-task --tests -pl -P -D -f",
    does: runGoals,
    examples: {
      "./mvnw clean deploy": "package.publish",
      "./gradlew test": "opaque",
      "gradle :lib:publishToSonatype": "package.publish",
      "gradle publishToMavenLocal": "opaque",
      "mvn flyway:clean": "database.destroy",
    },
  },
];
