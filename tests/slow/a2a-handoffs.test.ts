import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { AGENT_TOKEN, DESIGN, startA2aAgent, withArchitectAt } from "../support/a2a";
import { eventually } from "../support/eventually";
import { startPlanning } from "../support/plans";
import { PROJECT_ROOT } from "../support/remit-process";

const never = () => new Promise(() => {});
const designs = () => ({ data: DESIGN });
const heard = (peer, count = 1) => eventually(() => expect(peer.heard).toHaveLength(count));

test.each([
  ["FAILED", "declined", "Not with [redacted]", 1],
  ["REJECTED", "declined", "Not with [redacted]", 1],
  ["INPUT_REQUIRED", "unanswered", "Nobody can answer questions", 3],
  [undefined, "unanswered", "no valid JSON object", 3],
])("a task that ends %s leaves the handoff %s, and the plan held", async (state, fate, summary, times) => {
  const remit = await startPlanning();
  const peer = await startA2aAgent(() => ({ state, text: `Not with ${AGENT_TOKEN}` }));
  const { closed, planId } = await withArchitectAt(remit, peer.settings);
  expect(await closed()).toMatchObject({ state: fate, summary: expect.stringContaining(summary) });
  expect([(await remit.settled({ id: planId })).status, peer.heard.length]).toEqual(["held", times]);
});

test("an agent that takes only text gets the brief in it, and may answer with a message", async () => {
  const peer = await startA2aAgent(() => ({ text: JSON.stringify(DESIGN) }), {
    direct: true,
    modes: ["text"],
  });
  const { closed } = await withArchitectAt(await startPlanning(), peer.settings);
  expect((await closed()).state).toBe("answered");
  expect(peer.heard).toMatchObject([{ text: expect.stringContaining("Tidy up the code"), data: undefined }]);
});

test.each([
  [2, "answered"],
  [3, "unanswered"],
])("after %i failures under a restart limit of 2, it is %s", async (failures, state) => {
  const peer = await startA2aAgent(designs);
  let sends = 0;
  peer.intercept = (method, response) =>
    method === "SendMessage" && ++sends <= failures && response.writeHead(503).end();
  const { closed } = await withArchitectAt(
    await startPlanning({ policy: { restart_limit: 2 } }),
    peer.settings,
  );
  expect([(await closed()).state, sends]).toEqual([state, 3]);
});

test("after a restart, or a second registration, the same task is followed", async () => {
  const remit = await startPlanning();
  let finish;
  const peer = await startA2aAgent(() => new Promise((resolve) => (finish = resolve)));
  const { closed, register } = await withArchitectAt(remit, peer.settings);
  await heard(peer);
  await register(peer.settings);
  await remit.restart(() => finish(designs()));
  expect([(await closed()).state, peer.heard.length]).toEqual(["answered", 1]);
});

test("a task whose id never arrived is found again, and not sent twice", async () => {
  const remit = await startPlanning();
  const peer = await startA2aAgent(designs);
  peer.intercept = async (method, _response, handle) =>
    method === "SendMessage" && (await handle()) && never();
  const { closed } = await withArchitectAt(remit, peer.settings);
  await heard(peer);
  await remit.restart();
  expect([(await closed()).state, peer.heard.length]).toEqual(["answered", 1]);
});

test("an architect that has lost its task is asked again", async () => {
  const peer = await startA2aAgent(() => (peer.heard.length === 1 ? never() : designs()));
  const { closed } = await withArchitectAt(await startPlanning(), peer.settings);
  await heard(peer);
  peer.forget();
  expect([(await closed()).state, peer.heard.length]).toEqual(["answered", 2]);
});

test.each([
  ["withdrawn", ({ admin }, { planId }) => admin.ok.post(`/plans/${planId}/cancel`)],
  ["unanswered", ({ passSeconds }) => passSeconds(1801)],
  ["open", ({ admin }, { architect }) => admin.ok.post(`/agents/${architect.id}/endpoint/delete`)],
])("the remote task is cancelled when it is no longer wanted, and the handoff is %s", async (state, end) => {
  const remit = await startPlanning();
  const peer = await startA2aAgent(never);
  const scene = await withArchitectAt(remit, peer.settings);
  await heard(peer);
  await end(remit, scene);
  await eventually(async () =>
    expect([peer.cancelled, (await scene.handoff()).state]).toEqual([[peer.heard[0].taskId], state]),
  );
});

test.each([
  ["paused agent", ({ architect }) => `/agents/${architect.id}`, "pause"],
  ["halted intent", ({ intent }) => `/intents/${intent.id}`, "halt"],
])("nothing is sent for a %s until it is resumed", async (_, pathOf, stop) => {
  const remit = await startPlanning();
  const peer = await startA2aAgent(designs);
  const scene = await withArchitectAt(remit, peer.settings, (cast) =>
    remit.admin.ok.post(`${pathOf(cast)}/${stop}`),
  );
  await eventually(() =>
    expect(remit.sql(`SELECT 1 FROM "Handoff" WHERE "delivery" IS NOT NULL`)).toHaveLength(1),
  );
  expect(peer.heard).toEqual([]);
  await remit.admin.ok.post(`${pathOf(scene)}/resume`);
  expect((await scene.closed()).state).toBe("answered");
});

test("the guide's call works as printed", async () => {
  const { url, agent } = await startPlanning();
  const [script] = /^curl .*?(?=```)/ms.exec(
    readFileSync(path.join(PROJECT_ROOT, "docs/endpoints.md"), "utf8"),
  );
  const env = { PATH: process.env.PATH, REMIT_URL: url, REMIT_KEY: agent.secret };
  const { stdout } = await promisify(execFile)("bash", ["-c", script], { env });
  expect(JSON.parse(stdout).result.task.status.state).toBe("TASK_STATE_COMPLETED");
});
