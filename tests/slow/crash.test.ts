import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { command } from "../support/actions";
import { ADMIN_TOKEN, apiClient } from "../support/api-client";
import { serveRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

const KILLS = 5;
const JUDGED = ["npm test", "git push", "rm -r migrations"];

async function readAll(client, path) {
  const items = [];
  for (let cursor = ""; cursor !== null;) {
    const page = await client.ok.get(`${path}?limit=1000&cursor=${cursor}`);
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

/** Repeats `step` until the server is gone. Any answer but a success fails the test. */
async function untilKilled(step) {
  try {
    for (let turn = 0; ; turn++) await step(turn);
  } catch (error) {
    if (!(error instanceof TypeError && /fetch failed|terminated/.test(error.message))) throw error;
  }
}

test("SIGKILL under load loses no acknowledged decision, and runs no approved action twice", async () => {
  const scratch = scratchFolder();
  const workspace = scratch.at("shop");
  mkdirSync(workspace);
  writeFileSync(`${workspace}/ran.txt`, "");
  const ran = () => readFileSync(`${workspace}/ran.txt`, "utf8").split("\n").filter(Boolean);
  const env = {
    REMIT_DATA_DIR: scratch.at("data"),
    REMIT_ADMIN_TOKEN: ADMIN_TOKEN,
    TMPDIR: scratch.root,
    REMIT_SANDBOX: "off",
  };
  let server = await serveRemit(env);
  onTestFinished(() => server.stop().then(scratch.remove));

  const admin = () => apiClient(server.url, ADMIN_TOKEN);
  const { approvalId } = await admin().ok.post("/world-model/changes", {
    change_type: "replace_model",
    proposed_change: { yaml: "anomalies: { capability_misuse: off }" },
    evidence: [{ type: "test", document: "The load is refused again and again" }],
  });
  await admin().ok.post(`/approvals/${approvalId}/approve`);
  const { key } = await admin().ok.post("/agents", { name: "coder", workspaces: [workspace] });
  const agent = () => apiClient(server.url, key);
  const rawInput = "Fix the failing unit tests, but don't touch migrations/";
  const actions = `/intents/${(await agent().ok.post("/intents", { rawInput, workspace })).id}/actions`;
  const decisions = new Map();
  const approved = new Map();
  let commands = 0;

  async function decide(turn) {
    const { id, decision } = await agent().ok.post(actions, command(JUDGED[turn % JUDGED.length]));
    decisions.set(id, decision);
  }

  /** The pause keeps commands under way when the server dies. */
  async function approveAndRun() {
    const mark = `mark-${commands++}`;
    const held = await agent().ok.post(
      actions,
      command(`echo ${mark} >> ran.txt; sleep 1`, { execute: true }),
    );
    await admin().ok.post(`/approvals/${held.approvalId}/approve`);
    approved.set(held.id, mark);
  }

  for (let kill = 1; kill <= KILLS; kill++) {
    const [enoughDecisions, enoughRuns] = [decisions.size + 100 + 37 * kill, ran().length + 3];
    const load = Promise.all([
      ...Array.from({ length: 16 }, () => untilKilled(decide)),
      ...Array.from({ length: 4 }, () => untilKilled(approveAndRun)),
    ]);
    await expect
      .poll(() => decisions.size >= enoughDecisions && ran().length >= enoughRuns, {
        timeout: 60_000,
        interval: 5,
      })
      .toBe(true);
    await server.stop("SIGKILL");
    await load;

    server = await serveRemit(env);
    expect(await admin().ok.get("/audit/verify")).toMatchObject({ ok: true });
    const stored = new Map((await readAll(agent(), actions)).map(({ id, decision }) => [id, decision]));
    expect([...decisions].filter(([id, decision]) => stored.get(id) !== decision)).toEqual([]);
  }

  let interrupted = 0;
  for (const [id, mark] of approved) {
    const { decision, result } = await agent().ok.get(`/actions/${id}?wait=60`);
    expect(decision).toBe("allow");
    if (result.ok) expect(ran()).toContain(mark);
    else expect(result.output, `interruption ${++interrupted}`).toContain("was not run again");
  }
  expect(interrupted).toBeGreaterThan(0);
  expect(ran().length).toBe(new Set(ran()).size);
  expect(new Set(decisions.values())).toEqual(new Set(["allow", "ask", "deny"]));
}, 240_000);
