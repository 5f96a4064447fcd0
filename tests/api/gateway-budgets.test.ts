import { expect, test } from "vitest";
import { GATEWAY_LIMITS } from "@/lib/engine/gateway/limits";
import { eventually } from "../support/eventually";
import { APIS, MODELS } from "../support/gateway";
import { startGateway } from "../support/gateway-installation";
import { problem } from "../support/installation";

const atOnce = (count, send) => Promise.all(Array.from({ length: count }, send));
const countOf = (answers, status) => answers.filter((answer) => answer.status === status).length;

test("forty concurrent requests on a budget of ten send exactly ten, however alike they are", async () => {
  const remit = await startGateway({ agent: { budget: { requests: 10 } } });
  const headers = { "x-remit-mode": "shadow", "x-shadow": "true", "x-loop-guard-mode": "shadow" };
  const answers = await atOnce(40, () => remit.ask("chat", { prompt: "Hello", session: "s1", headers }));
  expect([countOf(answers, 200), countOf(answers, 400), remit.provider.seen.length]).toEqual([10, 30, 10]);
  expect(answers.find(({ status }) => status === 400).message).toBe(
    `Remit: This request is blocked. This session's budget of 10 requests is used up. A person can raise the budget at ${remit.url}/sessions.`,
  );

  expect((await remit.ask("chat", { session: "s2" })).status).toBe(200);
  await remit.restart();
  expect((await remit.ask("messages", { session: "s1" })).status).toBe(402);
});

test.each([
  ["tokens", 10_000, ({ inputTokens, outputTokens }) => inputTokens + outputTokens],
  ["usd", 0.002, ({ usd }) => usd],
])(
  "concurrent requests do not overshoot a budget in %s, and use nearly all of it",
  async (measure, limit, spentOf) => {
    const remit = await startGateway({ agent: { budget: { [measure]: limit } } });
    const provider = remit.holdAnswers();
    const asked = atOnce(40, () => remit.ask("chat", { ceiling: 400, prompt: "word ".repeat(700) }));
    await provider.arrived(4);
    provider.release();
    const answers = await asked;
    const { spend, running, block } = await remit.session();
    expect(spentOf(spend)).toBeLessThanOrEqual(limit);
    expect(spentOf(spend)).toBeGreaterThan(0.75 * limit);
    expect([countOf(answers, 200), countOf(answers, 400), running]).toEqual([
      spend.requests,
      40 - spend.requests,
      0,
    ]);
    expect(block.message).toMatch(/has .+ left, and this request could use/);
  },
);

test("a request that only lacks room beside a running one waits, and at last is told to try again", async () => {
  const remit = await startGateway({ agent: { budget: { tokens: 5000 } } });
  const provider = remit.holdAnswers();
  const first = remit.ask("chat");
  await provider.arrived(1);
  let second;
  void remit.ask("chat").then((answer) => (second = answer));
  await eventually(() => {
    remit.passSeconds(GATEWAY_LIMITS.reservationWaitSeconds);
    expect(second).toMatchObject({ status: 429, message: expect.stringContaining("still running") });
  });
  const third = remit.ask("chat");
  provider.release();
  expect([(await first).status, (await third).status]).toEqual([200, 200]);
});

test("usage that never comes is unknown, and counts as all that was reserved", async () => {
  const remit = await startGateway({ agent: { budget: { tokens: 5000 } } });
  expect((await remit.ask("chat", { stream: true, ceiling: 3000 })).status).toBe(200);
  expect((await remit.ask("chat", { stream: true, ceiling: 3000 })).message).toContain(
    "The usage of 1 request is unknown",
  );
  expect(await remit.requests()).toMatchObject([
    { state: "answered", usage: null, usd: null },
    { state: "blocked" },
  ]);
  const { spend, budgets } = await remit.session();
  expect(spend).toMatchObject({ requests: 1, unknownUsage: 1, unknownCost: 1 });
  expect(budgets.session.used.tokens).toBeGreaterThan(3000);
  expect((await remit.events("model.called"))[0].sentence).toContain("usage unknown, cost unknown");
});

test("a price that is not known is never zero, fails closed against money, and can be given", async () => {
  const remit = await startGateway();
  const ask = () => remit.ask("messages", { model: "house-model-2" });
  expect((await ask()).status).toBe(200);
  expect(await remit.requests()).toMatchObject([{ usage: { inputTokens: 1000 }, usd: null }]);

  await remit.admin.ok.patch(`/agents/${remit.agent.id}`, { budget: { usd: 5 } });
  expect((await remit.events("agent.changed"))[0].facts.budget).toEqual({ usd: 5 });
  expect(await ask()).toMatchObject({
    status: 402,
    code: "price.unknown",
    message: expect.stringContaining("gateway.prices"),
  });

  const prices = {
    "house-*": { input: 9, output: 9 },
    "house-model*": { input: 2, output: 10, cache_read: 1 },
  };
  await remit.publish(`gateway: ${JSON.stringify({ prices })}`);
  expect((await ask()).message).toContain("the cost of 1 request before it is unknown");
  await remit.admin.ok.post(`/agent-sessions/${(await remit.session()).id}/budget`, { usd: 5 });
  expect((await ask()).status).toBe(200);
  // 400 at $2, 600 at $1 and 200 at $10 a million.
  expect((await remit.session()).spend).toMatchObject({ requests: 2, usd: 0.0034, unknownCost: 1 });
});

test("a day's budget covers all of an agent's sessions until it is raised, or the day ends", async () => {
  const remit = await startGateway({
    policy: { daily_budget: { requests: 2 }, session_budget: { requests: 1 } },
  });
  // To noon, so that the day does not end by itself.
  remit.passSeconds(1.5 * 86_400 - ((Date.now() / 1000) % 86_400));
  const codes = async (...sessions) => {
    const answers = [];
    for (const session of sessions) answers.push((await remit.ask("chat", { session })).code);
    return answers;
  };
  expect(await codes("a", "a", "b", "c", "d")).toEqual([
    null,
    "budget.session",
    null,
    "budget.day",
    "budget.day",
  ]);
  expect((await remit.ask("chat", { key: (await remit.addAgent()).secret })).status).toBe(200);
  const blocked = async () =>
    (await remit.read("/agent-sessions?blocked=true")).items.map(({ name }) => name);
  expect(await blocked()).toEqual(["d", "c", "a"]);

  const { id } = await remit.session("a");
  const raise = (body) => remit.admin.post(`/agent-sessions/${id}/budget`, body);
  for (const body of [{}, { requests: 0 }, { tokens: 5 }, { requests: 1.5 }])
    expect(await raise(body)).toMatchObject(problem(400, "invalid_input"));
  expect(await remit.admin.post(`/agent-sessions/${id}/lift`)).toMatchObject(problem(409, "wrong_state"));
  await raise({ scope: "day", requests: 4, reason: "Release day" });
  expect(await blocked()).toEqual(["a"]);
  await raise({ requests: 2 });
  expect(await codes("a", "c", "d")).toEqual([null, null, "budget.day"]);
  expect((await remit.events("budget.raised"))[0].sentence).toBe(
    "admin raised an agent's budget for the day to 4 requests: “Release day”",
  );

  remit.passSeconds(86_400);
  expect(await blocked()).toEqual([]);
  expect(await codes("d", "e", "f")).toEqual([null, null, "budget.day"]);
});

test("a rate limit says when to try again, and uses up no budget", async () => {
  const remit = await startGateway();
  const agents = { [remit.agent.id]: { rate: { requests_per_minute: 2 } } };
  await remit.publish(`gateway: ${JSON.stringify({ agents })}`);
  expect(countOf(await atOnce(5, () => remit.ask("messages")), 200)).toBe(2);
  const limited = await remit.ask("messages");
  expect(limited).toMatchObject({ status: 429, json: { error: { type: "rate_limit_error" } } });
  remit.passSeconds(Number(limited.headers.get("retry-after")));
  expect((await remit.ask("messages")).status).toBe(200);
  expect(await remit.session()).toMatchObject({ spend: { requests: 3 } });

  await remit.publish("gateway: { rate: { tokens_per_minute: 100 } }", "3.0");
  expect((await remit.ask("chat")).status).toBe(200);
  expect((await remit.ask("chat")).message).toContain("100 tokens a minute");
});

test("in shadow mode a request over its budget goes on, and is flagged", async () => {
  const remit = await startGateway({ agent: { mode: "shadow", budget: { requests: 0 } } });
  const { status, headers } = await remit.ask("chat");
  expect([status, headers.get("x-remit-flag")]).toEqual([200, "budget.session"]);
  expect(await remit.events("model.flagged")).toMatchObject([{ facts: { rule: "budget.session" } }]);
  expect((await remit.session()).block).toBeUndefined();
});

test("a request that is running at shutdown is ended, and stays paid for", async () => {
  const remit = await startGateway({ agent: { budget: { tokens: 5000 } } });
  const provider = remit.holdAnswers();
  const asked = remit.ask("messages", { ceiling: 4000 });
  await provider.arrived(1);
  await remit.restart();
  expect(await asked).toMatchObject({ status: 503 });
  expect(await remit.requests()).toMatchObject([{ state: "interrupted", usage: null }]);
  expect((await remit.ask("messages", { ceiling: 4000 })).status).toBe(402);
});

test("spend is summed by agent and by model, for those who may see the agent", async () => {
  const remit = await startGateway();
  const other = await remit.addAgent({ name: "other" });
  await remit.ask("chat", { key: other.secret });
  remit.passSeconds(86_400);
  for (const api of APIS) await remit.ask(api);

  const { total, agents, models } = await remit.read("/spend?days=7");
  expect(total).toMatchObject({ requests: 5, inputTokens: 5000, outputTokens: 1000, cacheReadTokens: 3000 });
  expect(agents.map(({ name, requests }) => [name, requests])).toEqual([
    ["coder", 4],
    ["other", 1],
  ]);
  expect(models.map(({ model, usd }) => [model, usd])).toEqual([
    [MODELS.messages, 0.004455],
    [MODELS.gemini, 0.002575],
    [MODELS.chat, 0.000675],
  ]);
  expect((await remit.read("/spend")).total.requests).toBe(4);
  expect((await remit.owner.ok.get("/spend?days=7")).agents).toMatchObject([{ name: "coder" }]);
  expect((await remit.owner.ok.get(`/spend?days=7&agentId=${other.id}`)).total.requests).toBe(0);
  expect((await other.ok.get(`/agent-sessions?agentId=${remit.agent.id}`)).items).toEqual([]);
});
