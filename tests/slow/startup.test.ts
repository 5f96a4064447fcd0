import { once } from "node:events";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { ADMIN_TOKEN, apiClient } from "../support/api-client";
import { runRemit, serveRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

function withDataFolder() {
  const scratch = scratchFolder();
  const env = { REMIT_DATA_DIR: scratch.at("data") };
  const servers = [];
  onTestFinished(async () => {
    for (const server of servers) await server.stop();
    scratch.remove();
  });
  async function serve(more = {}) {
    servers.push(await serveRemit({ ...env, ...more }));
    return servers.at(-1);
  }
  const failToServe = (more = {}, port = "0") =>
    runRemit(["serve", "--port", port], { ...env, ...more }).exited;
  return { scratch, serve, failToServe };
}

function expectOneSentence(outcome, status, pattern) {
  expect(outcome).toEqual({ status, stdout: "", stderr: expect.stringMatching(pattern) });
  expect(outcome.stderr.trimEnd()).toMatch(/^[^\n]+\.$/);
}

describe("a first start", () => {
  test("prints the address and a one-time link, serves a sign-in page, and keeps its secrets private", async () => {
    const { serve, scratch } = withDataFolder();
    const server = await serve();
    expect(server.setupUrl).toContain(`${server.url}/setup?token=`);
    expect((await fetch(`${server.url}/healthz`)).status).toBe(200);
    expect(await (await fetch(server.url)).text()).toContain("Sign in");

    const files = readdirSync(scratch.at("data"));
    expect(files).toEqual(expect.arrayContaining(["keys.json", "remit.db"]));
    for (const name of [".", ...files]) expect(statSync(scratch.at("data", name)).mode & 0o077, name).toBe(0);
    expect(await server.stop()).toMatchObject({ status: 0, stderr: "" });
  });

  test("with REMIT_ADMIN_TOKEN needs no link, and a new value replaces the old", async () => {
    const { serve } = withDataFolder();
    const first = await serve({ REMIT_ADMIN_TOKEN: ADMIN_TOKEN });
    expect(first.setupUrl).toBeUndefined();
    const admin = await apiClient(first.url, ADMIN_TOKEN).ok.get("/me");
    expect(admin).toMatchObject({ name: "admin", role: "admin" });
    expect(JSON.stringify(await first.stop())).not.toContain(ADMIN_TOKEN);

    const { url } = await serve({ REMIT_ADMIN_TOKEN: `${ADMIN_TOKEN}-new` });
    expect((await apiClient(url, ADMIN_TOKEN).get("/me")).status).toBe(401);
    expect((await apiClient(url, `${ADMIN_TOKEN}-new`).ok.get("/me")).id).toBe(admin.id);
  });
});

describe("one clear sentence", () => {
  test("for a port in use", async () => {
    const occupant = createServer().listen(0, "127.0.0.1");
    await once(occupant, "listening");
    onTestFinished(() => void occupant.close());
    const { port } = occupant.address();
    const outcome = await withDataFolder().failToServe({}, String(port));
    expectOneSentence(outcome, 1, new RegExp(`^Port ${port} .* already in use`));
  });

  test("for a data folder that cannot be written", async () => {
    const { scratch, failToServe } = withDataFolder();
    writeFileSync(scratch.at("file"), "");
    const outcome = await failToServe({ REMIT_DATA_DIR: scratch.at("file", "data") });
    expectOneSentence(outcome, 1, /^The data folder .* cannot be written/);
  });

  test("for a second server on the same database, which leaves the first one working", async () => {
    const { serve, failToServe } = withDataFolder();
    const { url } = await serve({ REMIT_ADMIN_TOKEN: ADMIN_TOKEN });
    expectOneSentence(await failToServe(), 1, /^Another Remit server is already using/);
    expect((await apiClient(url, ADMIN_TOKEN).post("/me/tokens")).status).toBe(201);
  });

  test("for lost keys, and for a file that is no database", async () => {
    const { serve, failToServe, scratch } = withDataFolder();
    await (await serve()).stop();
    rmSync(scratch.at("data", "keys.json"));
    expectOneSentence(await failToServe(), 1, /keys\.json is missing or unreadable/);
    for (const name of readdirSync(scratch.at("data"))) rmSync(scratch.at("data", name));
    writeFileSync(scratch.at("data", "remit.db"), "not a database, but long enough to have a header");
    expectOneSentence(await failToServe(), 1, /^The database .* cannot be opened/);
  });

  test("for a bad setting, with the status of bad usage", async () => {
    const { failToServe, scratch } = withDataFolder();
    expectOneSentence(await failToServe({}, "http"), 2, /^--port must be a number/);
    writeFileSync(scratch.at("validators.mjs"), "export default [{ name: 'no-check' }]");
    const outcome = await failToServe({ REMIT_VALIDATORS: scratch.at("validators.mjs") });
    expectOneSentence(outcome, 2, /must export, as its default, a list/);
  });
});

test("an unknown command is bad usage, and help is not", async () => {
  expect((await runRemit(["sevre"]).exited).status).toBe(2);
  expect(await runRemit(["--help"]).exited).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("serve"),
  });
});
