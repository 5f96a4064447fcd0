import { expect, onTestFinished, test } from "vitest";
import { GATEWAY_LIMITS } from "@/lib/engine/gateway/limits";
import { ADMIN_TOKEN } from "../support/api-client";
import { callersOf } from "../support/callers";
import { eventually } from "../support/eventually";
import { askThrough } from "../support/gateway";
import { startGateway } from "../support/gateway-installation";
import { answerAsUsual, ANSWERS, EVENT_STREAM, startProvider, USAGE } from "../support/provider";
import { serveRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

test("whatever reached the provider before a crash still counts after it, once", async () => {
  const [provider, scratch] = [await startProvider(), scratchFolder()];
  const env = { ...provider.settings, REMIT_DATA_DIR: scratch.at("data"), REMIT_ADMIN_TOKEN: ADMIN_TOKEN };
  let server = await serveRemit(env);
  onTestFinished(async () => {
    await server.stop();
    provider.stop();
    scratch.remove();
  });
  const { url } = server;
  const { admin, addAgent } = callersOf(url);
  const agent = await addAgent({
    name: "coder",
    workspaces: ["/srv"],
    budget: { requests: 10, tokens: 1e6 },
  });
  const ask = () => askThrough({ url, agent }, "messages", { ceiling: 50_000 }).catch(() => undefined);

  for (const reached of [3, 7]) {
    provider.answer = () => {};
    const asked = Array.from({ length: reached - provider.seen.length }, ask);
    await eventually(() => expect(provider.seen).toHaveLength(reached));
    await server.stop("SIGKILL");
    await Promise.all(asked);
    server = await serveRemit(env, { port: new URL(url).port });
  }
  const [session] = (await admin.ok.get("/agent-sessions")).items;
  expect(session).toMatchObject({ running: 0, spend: { requests: 7, unknownUsage: 7 } });
  expect(Math.floor(session.budgets.day.used.tokens / 50_000)).toBe(7);
  expect((await admin.ok.get("/audit/events?type=model.called")).items).toHaveLength(7);

  provider.answer = answerAsUsual;
  await Promise.all(Array.from({ length: 20 }, ask));
  expect(provider.seen).toHaveLength(10);
  expect(await admin.ok.get("/audit/verify")).toMatchObject({ ok: true });
});

test("an event or an answer too large to read passes whole", async () => {
  const remit = await startGateway();
  const huge = "x".repeat(GATEWAY_LIMITS.meteredBytes + 1e6);
  const stream = `data: ${huge}\n\n${ANSWERS.messages({}, 1).events.join("")}`;
  remit.provider.answer = (response) => response.writeHead(200, EVENT_STREAM).end(stream);
  expect((await remit.ask("messages")).text === stream).toBe(true);
  remit.provider.answer = (response) => response.end(JSON.stringify({ ...ANSWERS.chat({}, 1).whole, huge }));
  expect((await remit.ask("chat")).text.length).toBeGreaterThan(huge.length);
  expect(await remit.requests()).toMatchObject([{ usage: USAGE }, { state: "answered", usage: null }]);
});

test("nothing is sent while the record cannot be written", async () => {
  const { ask, provider, sql, takeFaults } = await startGateway();
  sql(`CREATE TRIGGER "full" BEFORE INSERT ON "ModelRequest" BEGIN SELECT RAISE(ABORT, 'disk full'); END`);
  expect(await ask("messages")).toMatchObject({ status: 500, json: { type: "error" } });
  expect([provider.seen, takeFaults()]).toEqual([[], [expect.stringContaining("disk full")]]);
  sql(`DROP TRIGGER "full"`);
  expect((await ask("messages")).status).toBe(200);
});
