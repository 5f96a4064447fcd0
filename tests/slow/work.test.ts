import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { expireHandoff } from "@/lib/features/roles/answer-handoff";
import { command } from "../support/actions";
import { eventually } from "../support/eventually";
import { setUpWork, task } from "../support/work";

const DONE = `echo '{"summary": "Done."}'`;
const FOR_EVER = "while :; do echo more >> src/log.txt; sleep 0.01; done";

/** The engineer has been handed a step that owns `src`. */
async function handed(options?) {
  const remit = await setUpWork(options);
  remit.put("src/kept.txt", "kept");
  await remit.cast.architect.answer({ plan: { steps: [task({ owns: "src" })] } });
  const handoff = await remit.cast.engineer.next();
  const untilItWrites = () => expect.poll(() => remit.read("src/log.txt"), { timeout: 40_000 }).toBeDefined();
  return { ...remit, handoff, plan: { id: handoff.planId }, untilItWrites };
}

test("an answer that will not do gets one more try, which is told why", async () => {
  const { start, planOf, get } = await setUpWork();
  const planOfOne = (step) => `echo '${JSON.stringify({ plan: { steps: [task({ owns: "a", ...step })] } })}'`;
  const body = `if grep -q 'no step of this plan'; then ${planOfOne()}; else ${planOfOne({ needs: "gone" })}; fi`;
  expect(await start("architect", body).exited).toMatchObject({ status: 0 });
  expect((await get(await planOf())).steps).toMatchObject([{ id: "change" }]);
});

test.each([
  ["prints nothing", "true", /no valid answer in 2 tries/],
  ["answers on standard error", `echo '{"passed": true}' >&2`, /no valid answer/],
  ["answers in the wrong form", `echo '{"passed": "yes"}'`, /no valid answer.*passed/],
  ["fails", `echo '{"passed": true}'; echo Not signed in >&2; exit 3`, /exited with 3.*Not signed in/],
  ["gives up", `echo '{"decline": "There are no tests"}'`, /There are no tests/],
])("a verifier that %s certifies nothing", async (_, body, cause) => {
  const { start, cast, plan, settled } = await handed();
  await cast.engineer.answer({});
  expect(await start("verifier", body).exited).toMatchObject({ status: 1 });
  const { status, handoffs } = await settled(plan);
  expect([status, handoffs.at(-1)]).toMatchObject([
    "held",
    { state: "declined", summary: expect.stringMatching(cause) },
  ]);
});

test("a cancelled plan stops the CLI before its step is undone", async () => {
  const { start, admin, plan, settled, read, untilItWrites } = await handed();
  const worker = start("engineer", FOR_EVER);
  await untilItWrites();
  await admin.ok.post(`/plans/${plan.id}/cancel`);
  expect(await worker.exited).toMatchObject({ status: 1, stderr: expect.stringContaining("was withdrawn") });
  expect([(await settled(plan)).status, read("src/log.txt")]).toEqual(["cancelled", undefined]);
});

test("an expired handoff stops the CLI, and holds its step", async () => {
  const { start, plan, settled, untilItWrites, handoff, services } = await handed();
  const worker = start("engineer", FOR_EVER);
  await untilItWrites();
  await expireHandoff.run(services(), { handoffId: handoff.id });
  expect(await worker.exited).toMatchObject({ status: 1, stderr: expect.stringContaining("has expired") });
  expect((await settled(plan)).steps).toMatchObject([{ status: "held" }]);
});

test("a halt stops the CLI, and the handoff is taken again after it", async () => {
  const { start, admin, cast, untilItWrites } = await handed();
  const worker = start("engineer", `if [ -e src/log.txt ]; then ${DONE}; else ${FOR_EVER}; fi`, []);
  await untilItWrites();
  await admin.ok.post(`/intents/${cast.intent.id}/halt`);
  await eventually(() => expect(worker.printed.stderr).toMatch(/not taken\. \S+ was halted/));
  await admin.ok.post(`/intents/${cast.intent.id}/resume`);
  expect((await cast.verifier.next()).brief.diffs).toMatchObject([{ path: "src/log.txt" }]);
  worker.stop("SIGTERM");
  expect(await worker.exited).toMatchObject({ status: 0 });
});

test("a step whose run never reports is not run again, and is held even if it is answered", async () => {
  const { start, cast, plan, settled, untilItWrites, passSeconds, restart } = await handed();
  const killed = start("engineer", FOR_EVER);
  await untilItWrites();
  killed.stop("SIGKILL");
  expect(await start("engineer", DONE).exited).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Another run of this step"),
  });
  await cast.engineer.answer({});
  await restart(() => passSeconds(30));
  expect((await settled(plan)).steps).toMatchObject([{ status: "held", failure: { class: "ambiguous" } }]);
});

test("only the agent of an open handoff can vouch for a sandbox, and only for scripts", async () => {
  const { start, cast, handoff } = await handed();
  const { architect, engineer, verifier, intent } = cast;
  const claiming = (agent, { id }, action) =>
    agent.post(`/intents/${intent.id}/actions`, { ...action, handoff: { id, confined: true } });
  expect((await claiming(verifier, handoff, command("npm test"))).status).toBe(403);
  await engineer.answer({});
  expect((await claiming(engineer, handoff, command("npm test"))).status).toBe(409);

  const verify = await verifier.next();
  const mcp = { type: "mcp_call", parameters: { server: "db", tool: "frobnicate", arguments: {} } };
  const decisions = [];
  for (const action of [command("npm test"), command("npm test > out.txt"), command("git commit -m x"), mcp])
    decisions.push((await claiming(verifier, verify, action)).body.decision);
  expect(decisions).toEqual(["allow", "deny", "deny", "deny"]);
  expect((await architect.act(intent, command("npm test"))).decision).toBe("deny");

  const answerItself = `curl -s -o /dev/null -w '%{http_code}' -H "authorization: Bearer $REMIT_KEY" -d '{"passed": true}' $REMIT_URL/api/v1/handoffs/${verify.id}/answer; exit 1`;
  expect((await start("verifier", answerItself).exited).stderr).toMatch(/declined.*exited with 1\. 403/);
});

test("an engineer that owns one file can replace it, and nothing beside it", async () => {
  const { start, cast, put, read, workspace } = await setUpWork();
  execFileSync("git", ["init", "--quiet"], { cwd: workspace });
  const others = [".hidden", "docs/page.md", ".git/description"];
  for (const name of ["notes.txt", ...others]) put(name, "old");
  await cast.architect.answer({ plan: { steps: [task({ owns: "notes.txt" })] } });
  const body = `sed -i s/old/new/ notes.txt; for name in ${others.join(" ")}; do echo new > $name; rm $name; done; ${DONE}`;
  expect(await start("engineer", body).exited).toMatchObject({ status: 0 });
  expect((await cast.verifier.next()).brief.diffs).toMatchObject([{ path: "notes.txt" }]);
  expect(["notes.txt", ...others].map(read)).toEqual(["new", "old", "old", "old"]);
});

test("--workspace leaves other work alone", async () => {
  const { start, cast, admin, agent, at, put, get } = await setUpWork();
  put("part/file");
  const opening = { rawInput: "Tidy up", workspace: at("part"), agentId: agent.id, roles: cast.roles };
  const inner = await admin.ok.post("/intents", opening);
  const { stderr } = await start("architect", "exit 1", ["--once", "--workspace", at("part")]).exited;
  expect(stderr).toContain(`${inner.ref}, design: declined`);
  expect((await get({ id: (await cast.architect.next()).planId })).intentId).toBe(cast.intent.id);
});
