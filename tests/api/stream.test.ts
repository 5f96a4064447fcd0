import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { command } from "../support/actions";
import { startInstallation } from "../support/installation";

async function follow(url, caller, intent, headers = {}) {
  const leaving = new AbortController();
  const response = await fetch(`${url}/api/v1/intents/${intent.id}/stream`, {
    headers: { authorization: `Bearer ${caller.secret}`, ...headers },
    signal: leaving.signal,
  });
  expect(response.headers.get("content-type")).toContain("text/event-stream");
  const events = [];
  const ended = (async () => {
    for await (const line of createInterface({ input: Readable.fromWeb(response.body) })) {
      if (line.startsWith("data: {")) events.push(JSON.parse(line.slice("data: ".length)));
    }
  })().catch((error) => expect(error.name).toBe("AbortError"));
  return { events, ended, leave: () => (leaving.abort(), ended) };
}

test("the timeline streams live, and resumes after a drop with nothing lost or repeated", async () => {
  const { url, agent, owner } = await startInstallation();
  const intent = await agent.open("Fix the build");
  const work = (count) =>
    Promise.all(Array.from({ length: count }, () => agent.act(intent, command("echo 'a\n\ndata: {'"))));
  const timeline = async () => (await owner.ok.get(`/intents/${intent.id}/events?limit=1000`)).items;
  const patiently = { timeout: 20_000 };

  const first = await follow(url, owner, intent);
  await work(3);
  await expect.poll(() => first.events, patiently).toEqual(await timeline());
  await first.leave();

  await work(250);
  const second = await follow(url, owner, intent, { "last-event-id": String(first.events.at(-1).seq) });
  await work(20);
  const all = await timeline();
  await expect.poll(() => first.events.length + second.events.length, patiently).toBe(all.length);
  expect([...first.events, ...second.events]).toEqual(all);
  await second.leave();
});

test("a stream ends when its credential is revoked", async () => {
  const { url, agent, owner, admin } = await startInstallation();
  const intent = await agent.open("Fix the build");
  const stream = await follow(url, owner, intent);
  await admin.ok.post(`/credentials/${owner.tokens[0].id}/revoke`);
  await agent.act(intent, command("ls"));
  await stream.ended;
  expect(stream.events.map(({ type }) => type)).not.toContain("action.decided");
});
