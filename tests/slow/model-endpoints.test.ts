import { expect, test } from "vitest";
import { DESIGN, withArchitectAt } from "../support/a2a";
import { eventually } from "../support/eventually";
import { startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { startPlanning } from "../support/plans";
import { startModel } from "../support/scripted-model";

const designs = () => JSON.stringify(DESIGN);

async function startScene(script, { localScript = designs, settings = {}, before = async () => {} } = {}) {
  const [primary, local] = [await startModel(script), await startModel(localScript)];
  const remit = await startPlanning({ env: primary.env, policy: { restart_limit: 1 } });
  const endpoint = {
    kind: "model",
    provider: "openai",
    model: "gpt-5",
    fallback: { model: "qwen3", url: local.url },
    ...settings,
  };
  return {
    primary,
    local,
    remit,
    endpoint,
    ...(await withArchitectAt(remit, endpoint, (cast) => before(remit, cast))),
  };
}

test.each([
  ["did not answer within 1 s", () => undefined, { timeoutSeconds: 1 }, 1],
  [
    "gave no usable answer (Its output holds no valid JSON object with “plan”)",
    () => "I would rather not.",
    {},
    3,
  ],
  ["gave no answer in 30 turns", (results) => ["read_file", { path: `${results.length}.txt` }], {}, 30],
])("it falls back when the primary %s", async (failure, script, settings, requests) => {
  const { closed, primary } = await startScene(script, { settings });
  expect(await closed()).toMatchObject({ state: "answered", fallbacks: [`openai:gpt-5 ${failure}.`] });
  expect(primary.seen).toHaveLength(requests);
});

test("it falls back when the primary cannot be reached", async () => {
  const { url } = await startService((response) => response.destroy());
  const { closed } = await startScene(designs, { settings: { url } });
  expect((await closed()).fallbacks).toEqual([`gpt-5 at ${url} could not be reached.`]);
});

test("a model that mends its answer, or its call, keeps the handoff", async () => {
  const script = (results, messages) =>
    [
      ["read_file", {}],
      ["launch", {}],
    ][results.length] ??
    (/plan.steps is required/.test(messages.at(-1).content) ? designs() : '{"plan": {}}');
  const { closed, local, primary } = await startScene(script);
  expect([(await closed()).servedBy, local.seen]).toEqual(["openai:gpt-5", []]);
  expect(primary.seen.at(-1).body).toMatch(/path is required.*The only tools are/);
});

test("when both keep failing, the handoff is unanswered", async () => {
  const { closed, primary, local } = await startScene(() => 500, { localScript: () => 503 });
  expect(await closed()).toMatchObject({
    state: "unanswered",
    summary: `qwen3 at ${local.url} answered with status 503.`,
    fallbacks: ["openai:gpt-5 answered with status 500."],
  });
  expect([primary.seen.length, local.seen.length]).toEqual([2, 2]);
});

test.each([
  [
    "budget",
    (remit, { architect }) => remit.admin.ok.patch(`/agents/${architect.id}`, { budget: { requests: 1 } }),
  ],
  ["same", async () => {}],
])("a block by the gateway (%s) is not fallen back from", async (word, before) => {
  const { closed, local } = await startScene(() => ["run_command", { command: "ls" }], { before });
  expect(await closed()).toMatchObject({
    state: "unanswered",
    summary: expect.stringMatching(`gateway blocked.*${word}`),
  });
  expect(local.seen).toEqual([]);
});

test("an engineer's command is not run again after a restart", async () => {
  let isBack = false;
  const model = await startModel((results) =>
    results.length === 0
      ? ["run_command", { command: "echo once >> a.txt" }]
      : isBack
        ? '{"actions": []}'
        : undefined,
  );
  const remit = await startPlanning({ env: model.env });
  const { architect, engineer, verifier } = await remit.withRoles();
  await remit.admin.ok.post(`/agents/${engineer.id}/endpoint`, {
    kind: "model",
    provider: "openai",
    model: "gpt-5",
  });
  await architect.answer(DESIGN);
  await eventually(() => expect(model.seen).toHaveLength(2));
  await remit.restart(() => (isBack = true));
  await verifier.next();
  expect(remit.read("a.txt")).toBe("once\n");
});

test("a call that asks waits for a person, whose reason the model reads", async () => {
  const script = ([told]) =>
    told ? JSON.stringify({ ...DESIGN, summary: told }) : ["read_file", { path: ".env" }];
  const { remit, closed } = await startScene(script, { before: async ({ put }) => put(".env", "A=1") });
  const id = await eventually(
    async () => (await remit.admin.ok.get("/approvals?status=pending")).items[0].id,
  );
  await remit.admin.ok.post(`/approvals/${id}/reject`, { reason: "Not that file" });
  expect((await closed()).summary).toContain("Not that file");
});

test("revoking its key stops a model", async () => {
  const pause = (remit, { architect }) => remit.admin.ok.post(`/agents/${architect.id}/pause`);
  const { remit, architect, closed, primary } = await startScene(designs, { before: pause });
  const at = `/agents/${architect.id}`;
  const { id } = (await remit.admin.ok.get(at)).keys.find(({ label }) => label === "Model endpoint");
  await remit.admin.ok.post(`/credentials/${id}/revoke`);
  await remit.admin.ok.post(`${at}/resume`);
  expect([(await closed()).summary, primary.seen]).toEqual([expect.stringContaining("revoked"), []]);
  expect((await remit.admin.ok.get(`${at}/endpoint`)).keyRevoked).toBe(true);
});

test("a provider that is not set up is refused", async () => {
  const { admin, agent } = await startInstallation();
  const { status, body } = await admin.post(`/agents/${agent.id}/endpoint`, {
    kind: "model",
    provider: "openai",
    model: "gpt-5",
  });
  expect([status, body.detail]).toEqual([400, expect.stringContaining("REMIT_UPSTREAM_OPENAI")]);
});

test("an engineer's calls belong to the step that the model was handed, though another is open", async () => {
  const model = await startModel((results, messages) => {
    const { step } = JSON.parse(messages.find(({ role }) => role === "user").content);
    if (step.id === "a") return undefined;
    const command = ["echo stray > a.txt", "echo b > b.txt"][results.length];
    return command ? ["run_command", { command }] : '{"summary": "Written."}';
  });
  const remit = await startPlanning({ env: model.env });
  const { architect, engineer } = await remit.withRoles();
  const steps = ["a", "b"].map((id) => ({
    id,
    owns: `${id}.txt`,
    task: "Write it",
    check: `test -s ${id}.txt`,
  }));
  const { planId } = await architect.answer({ plan: { steps } });
  await remit.reached({ id: planId }, { a: "handed", b: "handed" });
  const endpoint = { kind: "model", provider: "openai", model: "gpt-5" };
  await remit.admin.ok.post(`/agents/${engineer.id}/endpoint`, endpoint);
  await remit.reached({ id: planId }, { b: "done" });
  expect([remit.read("a.txt"), remit.read("b.txt")]).toEqual([undefined, "b\n"]);
});
