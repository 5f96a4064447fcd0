import { expect, test } from "vitest";
import { DESIGN, withArchitectAt } from "../support/a2a";
import { startPlanning } from "../support/plans";
import { PROVIDER_KEY, startModel } from "../support/scripted-model";

test("a model looks at the workspace under its role, and the local one takes over when it fails", async () => {
  const calls = [
    ["read_file", { path: "notes.txt" }],
    ["run_command", { command: "rm notes.txt" }],
  ];
  const primary = await startModel((results) => calls[results.length] ?? 529);
  const local = await startModel(
    ([notes]) => `<think>{}</think>${JSON.stringify({ ...DESIGN, summary: notes })}`,
  );
  const remit = await startPlanning({ env: primary.env });
  remit.put("notes.txt", "Keep it short");
  const fallback = { model: "qwen3", url: `${local.url}/v1/` };
  const { closed, intent, architect } = await withArchitectAt(remit, {
    kind: "model",
    provider: "anthropic",
    model: "claude-sonnet-4-5",
    fallback,
  });

  expect(await closed()).toMatchObject({
    state: "answered",
    summary: "Keep it short",
    servedBy: `qwen3 at ${local.url}`,
    fallbacks: ["anthropic:claude-sonnet-4-5 answered with status 529."],
  });
  expect([remit.read("notes.txt"), JSON.parse(local.seen[0].body).messages.at(-1).content]).toEqual([
    "Keep it short",
    expect.stringContaining("Remit denied this."),
  ]);
  expect([primary.seen[0].headers["x-api-key"], local.seen[0].url]).toEqual([
    PROVIDER_KEY,
    "/v1/chat/completions",
  ]);
  expect(JSON.stringify(local.seen)).not.toContain(PROVIDER_KEY);

  const { items } = await remit.admin.ok.get(`/intents/${intent.id}/events?limit=1000`);
  const of = (type) => items.filter((event) => event.type === type);
  expect(of("model.called").map(({ actorId }) => actorId)).toEqual(Array(4).fill(architect.id));
  expect(JSON.stringify(of("handoff.fell_back"))).toContain("architect fell back to “qwen3 at");
  expect(remit.sql(`SELECT SUM("inputTokens") AS tokens FROM "ModelRequest"`)).toMatchObject([
    { tokens: 300 },
  ]);
});
