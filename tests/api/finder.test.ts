import { expect, test } from "vitest";
import { FINDER_LIMITS } from "@/lib/features/finder/limits";
import { readKeys } from "@/lib/features/finder/read-keys";
import { command } from "../support/actions";
import { adding } from "../support/change-requests";
import { ask, find, idsOf } from "../support/finder";
import { problem, startInstallation } from "../support/installation";
import { erase } from "../support/retention";

test("a suggested change, which quotes agents' actions, is kept from engineers", async () => {
  const { admin, owner, sql } = await startInstallation();
  const { id, ref } = await admin.ok.post(
    "/world-model/changes",
    adding({ description: "Releases are signed" }),
  );
  await sql(`UPDATE "WorldModelChange" SET "source" = 'suggestion'`);
  for (const text of [id, ref, "protect books"]) {
    expect(idsOf(await find(admin, text), "change")).toEqual([id]);
    expect(await find(owner, text)).toEqual([]);
  }
});

test("a commit, a ticket, a client's session id and an action's address lead to their records", async () => {
  const { owner, agent, addPerson, eventCount } = await startInstallation();
  const sessionId = crypto.randomUUID();
  const intent = await agent.open("Fix the tests", { sessionId });
  const action = await agent.act(intent, command("ls"));
  for (const value of ["1a2b3c4d5e6f", "SHOP-12"])
    await owner.ok.post(`/intents/${intent.id}/references`, { value });
  const stranger = await addPerson("engineer");

  const events = eventCount();
  for (const text of ["1a2b3c4", "shop-12"]) {
    expect(await find(owner, text)).toMatchObject([{ kind: "intent", href: `/intents/${intent.id}` }]);
    expect(await find(stranger, text)).toEqual([]);
  }
  expect(await find(owner, sessionId)).toMatchObject([{ kind: "session", title: sessionId }]);
  expect(await find(stranger, sessionId)).toEqual([]);
  expect(
    await find(owner, `https://remit.example/intents/${intent.id}?action=${action.id}#timeline`),
  ).toMatchObject([
    { kind: "action", title: "Run ls", detail: `${intent.ref} · coder` },
    { kind: "intent", id: intent.id },
  ]);
  expect(eventCount()).toBe(events);
});

test("a built-in rule's id leads to the actions that it decided", async () => {
  const { owner, agent } = await startInstallation();
  const intent = await agent.open("Fix the tests. Don't touch migrations.");
  await agent.act(intent, command("ls"));
  const { id, reasons } = await agent.act(intent, command("rm migrations/1.sql"));
  expect(idsOf(await find(owner, reasons[0].rule), "action")).toEqual([id]);
});

test("an event is found when it is asked for, and a number may also be a pull request's", async () => {
  const { admin, owner, agent } = await startInstallation();
  const intent = await agent.open("Fix the tests");
  await agent.act(intent, command("ls pangolin"));
  const [{ seq, hash, sentence }] = (await admin.ok.get("/audit/events?type=action.decided")).items;
  await owner.ok.post(`/intents/${intent.id}/references`, { value: `https://github.com/a/b/pull/${seq}` });

  const event = { kind: "event", id: `${seq}`, title: sentence, href: `/audit?cursor=${seq + 1}` };
  for (const text of [`Event #${seq}`, event.href, hash.toUpperCase(), "action.decided", "pangolin event"]) {
    expect(await find(admin, text), text).toMatchObject([event]);
    expect(idsOf(await find(owner, text), "event"), text).toEqual([]);
  }
  expect(await find(admin, `#${seq}`)).toMatchObject([{ kind: "intent" }, event]);
  for (const text of ["pangolin", "event 999999999999999", "9".repeat(30)])
    expect(idsOf(await find(admin, text), "event")).toEqual([]);
});

test("neither a secret nor erased content can be found", async () => {
  const remit = await startInstallation();
  const { admin, owner, agent } = remit;
  const token = `ghp_${"a1B2c3".repeat(6)}`;
  const intent = await agent.open(`Fix the pangolin with ${token}`);
  const held = await agent.act(intent, command(`git push https://${token}@example.com/pangolin.git`));
  await admin.ok.post(`/approvals/${held.approvalId}/reject`);
  await agent.ok.post(`/intents/${intent.id}/complete`);
  for (const text of [token, `event ${token}`]) expect(await find(admin, text)).toEqual([]);
  expect((await find(admin, "pangolin")).map(({ kind }) => kind)).toEqual(["intent", "approval", "action"]);

  await erase(remit, owner);
  for (const text of ["pangolin", "event pangolin", owner.email]) expect(await find(admin, text)).toEqual([]);
  for (const id of [intent.id, held.id, held.approvalId]) {
    const hits = await find(admin, id);
    expect(hits).toMatchObject([{ id }]);
    expect(JSON.stringify(hits)).not.toContain("pangolin");
  }
});

test("a record that cannot be read keeps nobody from the others, nor from their links", async () => {
  const { admin, agent, sql } = await startInstallation();
  const damaged = await agent.open("Fix the tests");
  const held = await agent.act(damaged, command("git push --force"));
  const whole = await agent.open("Fix the pangolin");
  await agent.act(whole, command("ls pangolin"));
  await sql(`UPDATE "Intent" SET "structured" = 'x' WHERE "id" = '${damaged.id}'`);
  await sql(`UPDATE "Approval" SET "subject" = '{}' WHERE "id" = '${held.approvalId}'`);

  expect((await find(admin, "pangolin")).map(({ kind }) => kind)).toEqual(["intent", "action"]);
  for (const id of [damaged.id, held.approvalId])
    expect(await find(admin, id)).toMatchObject([{ id, title: "This record cannot be read" }]);
  for (const path of [`/links/intent/${whole.id}`, `/intents/${whole.id}/context`]) await admin.ok.get(path);
});

test("bad input is refused by name, and signs that SQL reads specially are plain text", async () => {
  const { admin, agent } = await startInstallation();
  const { id } = await agent.open("Fix the tests");
  for (const [text, cursor, path] of [
    [" ", undefined, "text"],
    ["a".repeat(FINDER_LIMITS.soughtChars + 1), undefined, "text"],
    ["tests", "later", "cursor"],
    ["tests", `action:${id}.b`, "cursor"],
    ["event", "event:b", "cursor"],
  ]) {
    const answer = await ask(admin, text, cursor);
    expect(answer).toMatchObject(problem(400, "invalid_input"));
    expect(answer.body.errors).toMatchObject([{ path }]);
  }
  for (const text of ["%%", "t_sts", "\\", "'; --"])
    expect(idsOf(await find(admin, text), "intent")).toEqual([]);
  expect(await ask(agent, "tests")).toMatchObject(problem(403, "forbidden"));
});

test.each([
  ["see (int-20270104-001).", [{ ref: "INT-20270104-001" }]],
  ["/strategies/STR-20270104-002%403", [{ ref: "STR-20270104-002", version: 3 }]],
  ["MWR-2027-001 HOLD-20270104-1000", [{ ref: "HOLD-20270104-1000" }, { ref: "MWR-2027-001" }]],
  ["/world-model?kind=enforced&rule=INV-100", [{ name: "INV-100", of: "rule" }]],
  ["https://remit.example/audit?cursor=42", [{ seq: 41 }]],
  ["Restore snap-2027-01-04-002.", [{ ref: "SNAP-2027-01-04-002" }]],
  ["https://remit.example/world-model/history?version=1.12", [{ name: "1.12", of: "version" }]],
  ["World model 2.0", [{ name: "2.0", of: "version" }]],
  ["version 1.2 of the parser", []],
  ["the event 41 times", []],
  ["docs/runbooks/deployment.yaml INT-2027", []],
])("the keys in %s", (text, keys) => expect(readKeys(text)).toEqual(keys));
