import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startInstallation } from "../support/installation";
import { PROJECT_ROOT } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";
import { expectSdkToLoad, expectSdkToTypeCheck } from "./consumer";
import { actionsOf, linkPackage, runNode } from "./support";

const read = (file) => readFileSync(path.join(PROJECT_ROOT, file), "utf8");

function project() {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  linkPackage(scratch);
  return scratch;
}

test("import and require give the same SDK, which loads no server code", async () => {
  await expectSdkToLoad(project());
  // The bundler names each source file in a comment.
  const folders = [...read("dist/sdk/index.js").matchAll(/^\/\/ (\S+)\/[\w-]+\.ts$/gm)].map(
    ([, folder]) => folder,
  );
  expect(new Set(folders)).toEqual(new Set(["lib/interfaces/sdk"]));
});

test("its types stand alone, under Node's resolution and a bundler's", async () => {
  await Promise.all([
    expectSdkToTypeCheck(project(), "nodenext", "nodenext"),
    expectSdkToTypeCheck(project(), "preserve", "bundler"),
  ]);
});

test("the SDK guide's sample works as printed", async () => {
  const { url, agent, workspace, scratch } = await startInstallation();
  linkPackage(scratch);
  writeFileSync(scratch.at("sample.mjs"), /```js\n(.*?)```/s.exec(read("docs/sdk.md"))[1]);
  const env = { REMIT_URL: url, REMIT_KEY: agent.secret };
  const { stdout } = await runNode([scratch.at("sample.mjs")], workspace, env);

  expect(/```text\n(.*?)```/s.exec(read("docs/sdk.md"))[1].replace(/\s+/g, " ")).toBe(
    stdout.replace(/\s+/g, " "),
  );
  const [intent] = (await agent.ok.get("/intents")).items;
  expect(intent.status).toBe("completed");
  expect(await actionsOf(agent, intent)).toMatchObject([{ result: { ok: true } }, { decision: "deny" }]);
});
