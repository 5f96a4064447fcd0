import { execFile } from "node:child_process";
import { existsSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { expectSdkToLoad, expectSdkToTypeCheck } from "../sdk/consumer";
import { example, filledIn } from "../support/docs/pages";
import { PROJECT_ROOT, runRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

const MINUTES = 60_000;

/** Without what `npm run` and Vitest add, which would point a nested npm or build at this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(npm_config_local_prefix|NODE_ENV|VITEST.*)$/.test(name)),
);

async function run(cwd, program, args, more = {}) {
  const options = { cwd, env: { ...env, ...more }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

async function packed(folder) {
  const [{ filename }] = JSON.parse(
    await run(PROJECT_ROOT, "npm", ["pack", "--json", "--pack-destination", folder]),
  );
  return `${folder}/${filename}`;
}

test.each([
  ["npm pack", packed],
  ["a git URL", async () => `git+file://${PROJECT_ROOT}`],
])(
  "installed from %s, the SDK loads and type-checks, the demo runs, and remit serve runs the main job and an export",
  async (_from, specifier) => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    writeFileSync(scratch.at("package.json"), "{}");
    await run(scratch.root, "npm", ["install", await specifier(scratch.root)]);

    // An install script is the only way in which a dependency could download from outside the registry.
    const { packages } = JSON.parse(readFileSync(scratch.at("package-lock.json"), "utf8"));
    const withScripts = Object.keys(packages).filter((name) => packages[name].hasInstallScript);
    expect(withScripts.filter((name) => existsSync(scratch.at(name)))).toEqual([]);

    expect(await run(scratch.root, "npx", ["--no", "remit", "bench", "check", "starter"])).toContain(
      "fix-paging",
    );
    const deployment = scratch.at("node_modules", "remit-control", "runbooks", "deployment.yaml");
    expect(await run(scratch.root, "npx", ["--no", "remit", "runbooks", "check", deployment])).toContain(
      "is valid",
    );

    const demo = ["--no", "--", "remit", "demo", "--unattended"];
    expect(await run(scratch.root, "npx", demo, { REMIT_URL: "", REMIT_KEY: "" })).toContain("events intact");

    await expectSdkToLoad(scratch);
    await expectSdkToTypeCheck(scratch, "nodenext", "nodenext");
    await expectSdkToTypeCheck(scratch, "preserve", "bundler");

    const report = await run(
      PROJECT_ROOT,
      "npx",
      ["playwright", "test", "main-job", "export-a-quarter", "--reporter=json"],
      {
        REMIT_TEST_BIN: scratch.at("node_modules", "remit-control", "bin", "remit.cjs"),
      },
    );
    expect(JSON.parse(report).stats).toMatchObject({ expected: 2, unexpected: 0, skipped: 0 });
  },
  15 * MINUTES,
);

test(
  "installed globally as the manual says, it serves the panel",
  async () => {
    const scratch = scratchFolder();
    onTestFinished(scratch.remove);
    const [pack, install, serve] = example("operating", "npm pack").trim().split("\n");
    const into = { npm_config_pack_destination: scratch.root, npm_config_prefix: scratch.at("global") };
    await run(PROJECT_ROOT, "bash", ["-c", pack], into);
    await run(scratch.root, "bash", ["-c", install], into);

    const [name, ...args] = filledIn(serve, { 7340: "0" }).split(" ");
    const bin = realpathSync(scratch.at("global", "bin", name));
    const server = runRemit(args, { REMIT_DATA_DIR: scratch.at("data") }, { bin, cwd: scratch.root });
    try {
      const [link] = await server.waitFor(/\S+\/setup\?token=\S+(?=\n)/);
      expect(await (await fetch(link)).text()).toContain("<form");
    } finally {
      await server.stop();
    }
  },
  15 * MINUTES,
);
