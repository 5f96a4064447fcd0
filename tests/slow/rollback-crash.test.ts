import { existsSync, mkdirSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { command } from "../support/actions";
import { ADMIN_TOKEN } from "../support/api-client";
import { callersOf } from "../support/callers";
import { eventually } from "../support/eventually";
import { serveRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";
import { readTree, writeFiles } from "../support/tree";

const FILES = Array.from({ length: 1500 }, (_none, number) => `src/${String(number).padStart(4, "0")}.txt`);

test("a rollback that is killed halfway, twice, finishes after a restart", { timeout: 180_000 }, async () => {
  const scratch = scratchFolder();
  const workspace = scratch.at("shop");
  mkdirSync(workspace);
  writeFiles(workspace, Object.fromEntries(FILES.map((name) => [name, name])));
  const original = readTree(workspace);
  const env = { REMIT_DATA_DIR: scratch.at("data"), REMIT_ADMIN_TOKEN: ADMIN_TOKEN };
  let server = await serveRemit(env);
  onTestFinished(() => server.stop().then(scratch.remove));
  const { admin, addAgent } = callersOf(server.url);
  const agent = await addAgent({ name: "coder", workspaces: [workspace] });
  const intent = await agent.open("Tidy up the code");
  const { id } = await agent.act(intent, command("./tidy.sh"));
  rmSync(`${workspace}/src`, { recursive: true });
  await agent.ok.post(`/actions/${id}/result`, { ok: true });

  admin.post(`/intents/${intent.id}/rollback`).catch(() => undefined);
  const isBack = (name) => existsSync(`${workspace}/${name}`);
  for (let kills = 0; kills < 2; kills++) {
    const next = FILES[FILES.filter(isBack).length + 50];
    await eventually(() => expect(isBack(next)).toBe(true));
    await server.stop("SIGKILL");
    expect(isBack(FILES.at(-1))).toBe(false);
    server = await serveRemit(env, { port: new URL(server.url).port });
  }

  const report = await eventually(async () => {
    const { items } = await admin.ok.get(`/intents/${intent.id}/rollbacks`);
    expect(items.map(({ state }) => state)).toEqual(["finished"]);
    return items[0];
  });
  expect(report).toMatchObject({ restored: FILES, conflicts: [], verified: true });
  expect(readTree(workspace)).toEqual(original);
  expect(await admin.ok.get("/audit/verify")).toMatchObject({ ok: true });
});
