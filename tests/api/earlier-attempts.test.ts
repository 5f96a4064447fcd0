import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { ATTEMPT_LIMITS, constraintsAfter, describeSetbacks } from "@/lib/engine/intent/attempts";
import { file, judged } from "@/lib/engine/policy/scenario.test-support";
import { WITHOUT_PROMPT } from "@/lib/features/intents/what-of";
import { createRemit } from "@/lib/interfaces/sdk/create-remit";
import { fileAction } from "../support/actions";
import { converse } from "../support/conversation";
import { startWork } from "../support/working-agent";

const REQUEST = "Tidy up the code";

/** The first attempt deletes a file against a follow-up's constraint, which a new session would escape. */
async function startViolated() {
  const work = await startWork({ "src/a.ts": "0", "src/b.ts": "0" }, { request: REQUEST });
  await work.agent.ok.post(`/intents/${work.intent.id}/revisions`, { rawInput: "Don't delete any files" });
  await work.perform(fileAction("write", "src/b.ts"), () => rmSync(work.at("src/b.ts")));
  const deleting = async (intent, path = "src/b.ts") =>
    (await work.agent.act(intent, fileAction("delete", path))).decision;
  return { ...work, deleting };
}

test("a violation binds the next attempt at that request and nothing else, until a person lifts it", async () => {
  const { agent, admin, intent: first, workspace, deleting } = await startViolated();
  const open = (rawInput, more = {}) => agent.ok.post("/intents", { rawInput, workspace, ...more });
  const second = await open("tidy up the code.", { sessionId: "again" });
  const carried = { origin: "violation", inheritedFrom: first.ref, rule: { paths: ["src/b.ts"] } };
  expect(second).toMatchObject({ grants: [], structured: { constraints: [carried] } });
  expect(second.earlierAttempts).toContain(
    `${first.ref} ended as violated: without leave, it deleted "src/b.ts".\nRemit denies`,
  );
  const preview = { rawInput: REQUEST, workspace, agentId: second.agentId };
  expect((await admin.ok.post("/intents/preview", preview)).inherited).toMatchObject([carried]);
  expect([await deleting(second), await deleting(second, "src/a.ts")]).toEqual(["deny", "allow"]);

  const other = await open("Fix the build", { sessionId: "again" });
  expect([other.earlierAttempts, await deleting(other)]).toEqual([undefined, "allow"]);
  expect(await deleting(await open(REQUEST, { benchmark: {}, sessionId: "trial" }))).toBe("deny");

  await admin.ok.post(`/intents/${second.id}/revisions`, { rawInput: "You can delete src/b.ts" });
  const lift = `/intents/${second.id}/constraints/${second.structured.constraints[0].id}/lift`;
  expect([(await agent.post(lift)).status, await deleting(second)]).toEqual([403, "deny"]);
  await admin.ok.post(lift);
  const third = await open(REQUEST, { sessionId: "third" });
  expect([await deleting(second), await deleting(third)]).toEqual(["allow", "allow"]);
  expect(third.earlierAttempts).not.toContain("Remit denies");
});

test("attempts are matched by their whole request, whatever their title and whenever they were drafted", async () => {
  const request = "Read the notes first. Then tidy up the code.";
  const { agent, admin, intent, workspace, report, at } = await startWork({ "b.ts": "0" }, { request });
  const draft = await admin.ok.post("/intents", {
    rawInput: request,
    workspace,
    agentId: agent.id,
    draft: true,
  });
  const violated = await agent.open(request, { sessionId: "violated" });
  await agent.ok.post(`/intents/${violated.id}/revisions`, { rawInput: "Don't delete any files" });
  const verdict = await agent.act(violated, fileAction("write", "b.ts"));
  rmSync(at("b.ts"));
  await report(verdict);
  const originsOf = ({ structured }) => structured.constraints.map(({ origin }) => origin);

  const other = await agent.open("Read the notes first. Then delete b.ts.", { sessionId: "other" });
  expect([other.structured.what, originsOf(other)]).toEqual([intent.structured.what, []]);
  expect(
    originsOf(await agent.open(request, { sessionId: "titled", structured: { what: "Another title" } })),
  ).toEqual(["violation"]);
  expect(originsOf(await admin.ok.post(`/intents/${draft.id}/submit`))).toEqual(["violation"]);
});

test("neither a title, a later place in the conversation nor many retries shed the constraint", async () => {
  const { agent, admin, deleting } = await startViolated();
  const titled = { sessionId: "titled", structured: { what: WITHOUT_PROMPT } };
  expect(await deleting(await agent.open(REQUEST, titled))).toBe("deny");

  const talk = await agent.open("What does this project do?", { sessionId: "talk" });
  expect(await deleting(talk)).toBe("allow");
  const askAgain = () => agent.ok.post(`/intents/${talk.id}/revisions`, { rawInput: REQUEST });
  const [constraint] = (await askAgain()).structured.constraints;
  expect(await deleting(talk)).toBe("deny");

  async function retryOften() {
    for (let count = 0; count <= ATTEMPT_LIMITS.neighboursCompared; count++)
      await agent.ok.post(`/intents/${(await agent.open(REQUEST, { sessionId: "retries" })).id}/fail`);
    return agent.open(REQUEST, { sessionId: "retries" });
  }
  expect((await retryOften()).structured.constraints).toMatchObject([{ id: constraint.id }]);
  await admin.ok.post(`/intents/${talk.id}/constraints/${constraint.id}/lift`);
  expect((await askAgain()).structured.constraints).toEqual([]);
  expect((await retryOften()).structured.constraints).toEqual([]);
});

test("a constraint that outlasts a completed attempt is still explained", async () => {
  const { agent, intent } = await startViolated();
  const second = await agent.open(REQUEST, { sessionId: "second" });
  await agent.ok.post(`/intents/${second.id}/complete`);
  expect((await agent.open(REQUEST, { sessionId: "third" })).earlierAttempts).toContain(intent.ref);
});

test("a hook hears of it with the first prompt only, and it lapses with the violation", async () => {
  const { agent, workspace, intent, passSeconds } = await startViolated();
  const talk = converse(agent, "claude-code", { cwd: workspace });
  expect((await talk.prompt(REQUEST, { contextSeconds: 50 })).notice).toContain(intent.ref);
  expect(await talk.prompt("Go on", { contextSeconds: 50 })).toEqual({});
  expect((await talk.run("rm src/b.ts")).reasons[0].message).toContain(intent.ref);
  passSeconds(31 * 86_400);
  const later = await agent.ok.post("/intents", { rawInput: REQUEST, workspace, sessionId: "later" });
  expect([later.earlierAttempts, later.structured.constraints]).toEqual([undefined, []]);
});

test("other bad endings are told without anyone's words, bind nothing, and are dropped once one is completed", async () => {
  const { agent, admin, intent, write, url, workspace } = await startWork({}, { request: REQUEST });
  await write("a.txt", "1");
  await admin.ok.post(`/intents/${intent.id}/violation`, { reason: "Typed by a person" });
  const second = await agent.open(REQUEST);
  await agent.ok.post(`/intents/${second.id}/fail`, { reason: "Typed by an agent" });
  const third = await createRemit({ url, key: agent.secret }).openIntent({ rawInput: REQUEST, workspace });
  expect(third.earlierAttempts.split("\n").slice(1)).toEqual([
    `- ${second.ref} failed.`,
    `- ${intent.ref} ended as violated.`,
  ]);
  expect(third.record.structured.constraints).toEqual([]);
  await agent.ok.post(`/intents/${third.id}/complete`);
  expect((await agent.open(REQUEST)).earlierAttempts).toBeUndefined();
});

test("a file's name is no pattern, and many files stay within the limits", () => {
  const setback = (write) => ({ ref: "INT-1", ending: "violated", breached: { write, delete: [] } });
  const odd = ["*", "app/[id]/a.ts", "{a,b}", "a\\b"];
  const constraints = constraintsAfter(setback(odd));
  const decisionOn = (path) => judged(file("write", path), { constraints }).decision;
  expect(odd.slice(1).map(decisionOn)).toEqual(["deny", "deny", "deny"]);
  expect(["a", "app/i/a.ts", "ab"].map(decisionOn)).toEqual(["allow", "allow", "allow"]);

  const many = setback(Array.from({ length: 300 }, (_, index) => `${"long/".repeat(40)}${index}`));
  expect(constraintsAfter(many)[0].rule.paths).toHaveLength(200);
  const text = describeSetbacks(Array(30).fill(many), constraints);
  expect([text.length <= 900, text.includes("and 297 more")]).toEqual([true, true]);
});
