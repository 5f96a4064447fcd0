import { expect, test } from "vitest";
import { fileAction } from "../support/actions";
import { startInstallation } from "../support/installation";
import { chat, download, keyOf, runFile, span } from "../support/spans";

async function start() {
  const remit = await startInstallation();
  const { url, admin, agent } = remit;
  const intent = await agent.open("Fix the tests. Don't touch migrations.");
  async function importFile(body) {
    const headers = { authorization: `Bearer ${admin.secret}` };
    return (await fetch(`${url}/api/v1/runs/import`, { method: "POST", headers, body })).json();
  }
  return {
    ...remit,
    intent,
    importFile,
    report: (...spans) => agent.post("/spans", { intentId: intent.id, spans }),
    exported: async (id, format = "jsonl") =>
      (await download(url, admin, `/runs/${id}/export?format=${format}`)).text(),
  };
}

test("in an export, an agent's span can neither replace a verdict nor pass for one", async () => {
  const { agent, intent, report, exported, importFile } = await start();
  await agent.act(intent, fileAction("write", "migrations/1.sql"));
  const lines = (await exported(intent.id))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { traceId, spanId } = lines.find((line) => line.attributes?.["remit.verdict.decision"] === "deny");
  const claims = { "remit.verdict.decision": "allow", "remit.action": fileAction("read", "README.md") };
  const many = Object.fromEntries(Array.from({ length: 1000 }, (_none, at) => [`n${at}`, at]));
  expect(
    (await report(span(1, { traceId, spanId, at: 1e12, attributes: { ...claims, ...many } }))).status,
  ).toBe(200);
  const { id } = await importFile(await exported(intent.id));
  expect(JSON.parse(await exported(id, "check")).actions).toMatchObject([
    { parameters: { path: "migrations/1.sql" } },
  ]);
});

test("a span that holds only an artifact counts as running, and so is drawn to scale", async () => {
  const { admin, intent, report } = await start();
  const at = Date.now();
  await report(
    span(1, { at, ms: 9000 }),
    span(2, { parent: 1, at: at + 1, ms: 6000 }),
    span(3, { parent: 2, at: at + 2, ms: 0, artifact: { text: "1 failing" } }),
  );
  const { items } = await admin.ok.get(`/runs/${intent.id}/steps?show=spans`);
  expect(items.map(({ stretches }) => stretches[0]?.kind)).toEqual(["enclosing", "running", undefined]);
});

test("secrets are taken out of argument lists and large spans, and one that is too large is refused", async () => {
  const { intent, report, exported } = await start();
  const resource = { "process.command_args": ["node", "agent.js", "--password", "Zq8vK2mPxLw7", "--fast"] };
  const attributes = { credentials: { value: "Yr7uJ1nOwKv6" }, log: "password=Xp6tH9lMvJu5\n".repeat(5000) };
  await report(span(1, { resource, attributes }));
  expect(await exported(intent.id)).toContain('"--password","[redacted]","--fast"');
  expect(await exported(intent.id)).not.toMatch(/Yr7uJ1nOwKv6|Xp6tH9lMvJu5/);
  const huge = Object.fromEntries(Array.from({ length: 70 }, (_none, at) => [`n${at}`, "x".repeat(30_000)]));
  expect((await report(span(2, { attributes: huge }))).body.detail).toContain("must be at most");
});

test("in a trace over two intents a span goes with its parent, and an import is priced", async () => {
  const { agent, admin, intent, importFile } = await start();
  const second = await agent.open("Fix the docs");
  const naming = ({ id }) => ({ attributes: { "remit.intent.id": id } });
  const call = span(3, { parent: 2, attributes: chat("gpt-4o", 1000, 100) });
  await agent.ok.post("/spans", { spans: [span(1, naming(intent)), call, span(2, naming(second))] });
  expect((await admin.ok.get(`/runs/${second.id}/steps`)).items.map(({ key }) => key)).toContain(keyOf(3));
  const { id } = await importFile(runFile([call]));
  expect((await admin.ok.get(`/runs/${id}/steps`)).items[0].usd).toBe(0.0035);
});
