import { readdirSync, readlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually } from "../support/eventually";
import { problem } from "../support/installation";
import { statusesOf } from "../support/plans";
import { expectSealed, outputOf, startRunbooks } from "../support/runbooks";

const intentEnds = (remit, { intentId }, as) =>
  eventually(async () => expect(await remit.admin.ok.get(`/intents/${intentId}`)).toMatchObject(as));

test("the deployment runbook upgrades a real service, and restores it when a version is broken", async () => {
  const remit = await startRunbooks();
  const shop = await remit.scratchService();
  const values = (version, more = {}) => ({
    ...shop.parameters,
    version,
    release: shop.release(version),
    app_folder: remit.at("app"),
    expect: version,
    ...more,
  });
  expectSealed(await remit.follow("deployment", values("v1")));
  expect(await shop.answer()).toBe("v1 plain");

  const plan = await remit.agent.ok.post("/runbooks/deployment/runs", {
    parameters: values("v2"),
    workspace: remit.workspace,
  });
  expect((await remit.admin.ok.get("/approvals?status=pending")).items).toMatchObject([
    { id: plan.approvalId },
  ]);
  expect((await remit.owner.post(`/approvals/${plan.approvalId}/approve`)).status).toBe(403);
  expect(await shop.answer()).toBe("v1 plain");
  expectSealed(await remit.approved(plan));
  expect(await shop.answer()).toBe("v2 plain");
  await intentEnds(remit, plan, { status: "completed" });

  const broken = await remit.follow("deployment", values("v3-broken", { wait_seconds: 2 }));
  expect(statusesOf(broken)).toEqual({ tools: "done", install: "done", switch: "failed" });
  expect(outputOf(broken, "switch")).toMatch(/is not healthy.*releases\/v2 is restored.*is healthy/s);
  expect(await shop.answer()).toBe("v2 plain");
  expect(readlinkSync(remit.at("app/current"))).toBe("releases/v2");
  expect(readdirSync(remit.at("app"))).toEqual(["current", "releases"]);
  expect(readdirSync(remit.workspace)).toEqual(["app", "builds", "data", "run"]);
});

const NOTE = `name: note
description: Writes a note
parameters:
  text: {}
  file: { type: name, default: note.txt }
steps:
  - id: write
    owns: "{{file}}"
    actions: printf %s "$text" >"$file"
    check: { run: [test, -s, "{{file}}"] }
`;

test("an admin adds, replaces and deletes a runbook, and each run records its text", async () => {
  const remit = await startRunbooks();
  const { admin, agent, workspace } = remit;
  const { hash } = await remit.add(NOTE);
  expect(await admin.post("/runbooks", { yaml: NOTE })).toMatchObject(problem(409, "wrong_state"));
  expect(
    await admin.post("/runbooks", { yaml: NOTE.replace("name: note", "name: logs"), replace: true }),
  ).toMatchObject(problem(409, "wrong_state"));
  const pasted = await admin.post("/runbooks", { yaml: NOTE.replace("$text", "{{text}}"), replace: true });
  expect(pasted.body).toMatchObject({ status: 400, problems: [{ line: 9 }] });

  const text = "'; touch other; $(touch other)\n";
  const plan = await agent.ok.post("/runbooks/note/runs", { parameters: { text }, workspace });
  expect(plan.approvalId).toBeUndefined();
  expect(await remit.report(plan)).toMatchObject({
    status: "sealed",
    runbookHash: hash,
    parameters: { text },
  });
  expect([readdirSync(workspace), remit.read("note.txt")]).toEqual([["note.txt"], text]);

  await remit.add(`${NOTE}# Changed\n`);
  expect(await agent.post("/runbooks/note/runs", { parameters: { text }, workspace, hash })).toMatchObject(
    problem(409, "wrong_state"),
  );
  await admin.ok.post("/runbooks/note/delete");
  expect((await admin.ok.get("/runbooks")).items).toHaveLength(10);
  const events = JSON.stringify(await admin.ok.get("/audit/events?limit=1000"));
  for (const verb of ["added", "replaced", "deleted"]) expect(events).toContain(`${verb} the runbook “note”`);
});

test("bad values open no intent, a repeated request opens one, and someone else's intent stays open", async () => {
  const remit = await startRunbooks();
  const { admin, agent, workspace } = remit;
  await remit.add(NOTE);
  const refused = await agent.post("/runbooks/note/runs", {
    parameters: { text: "-n", flie: "a" },
    workspace,
  });
  expect(refused.body.errors.map(({ path }) => path)).toEqual(["parameters.flie", "parameters.text"]);
  expect((await admin.ok.get("/intents")).items).toEqual([]);

  const body = { parameters: { text: "a" }, workspace };
  const again = async () =>
    (await agent.post("/runbooks/note/runs", body, { "idempotency-key": "once" })).body;
  const first = await again();
  expect((await again()).id).toBe(first.id);
  await intentEnds(remit, first, { status: "completed" });
  expect((await admin.ok.get("/intents")).items).toHaveLength(1);

  const { id: intentId } = await agent.open("Tidy up the code");
  const under = { parameters: { text: "b" }, intentId };
  expect((await agent.ok.post("/runbooks/note/preview", under)).impact.decision).toBe("allow");
  expectSealed(await remit.report(await agent.ok.post("/runbooks/note/runs", under)));
  expect((await admin.ok.get(`/intents/${intentId}`)).status).toBe("executing");
});

test("a tool that is missing or too old stops the run before anything changes, and it can be retried", async () => {
  const remit = await startRunbooks();
  remit.standIns({ frob: `echo "frob2 v$(cat "$state" 2>/dev/null || echo 1.9.3)"` });
  await remit.add(`${NOTE}    host: true\ntools: [{ name: frob, version: "1.10.0" }, remit-absent-tool]\n`);
  const report = await remit.follow("note", { text: "a" });
  expect(statusesOf(report)).toEqual({ tools: "failed", write: "blocked" });
  expect(outputOf(report, "tools")).toMatch(
    /frob 1.10.0 or later is needed, but its version is 1.9.3.\nremit-absent-tool is needed/,
  );
  expect(remit.read("note.txt")).toBeUndefined();

  remit.standIns({ frob: "echo frob 1.10", "remit-absent-tool": "" });
  await remit.approver.ok.post(`/plans/${report.id}/retry`, { stepId: "tools" });
  expectSealed(await remit.report(report));
  await intentEnds(remit, report, { status: "completed" });
});

test("the intent of a run that is refused, or whose failed step nobody retries, ends", async () => {
  const remit = await startRunbooks({ policy: { hold_seconds: 0.2 } });
  await remit.add(`name: no\ndescription: Fails\nsteps: [{ id: a, host: true, check: exit 1 }]`);
  const refused = await remit.ask("no");
  await remit.approver.ok.post(`/approvals/${refused.approvalId}/reject`);
  await intentEnds(remit, refused, { status: "rejected", endReason: "declined" });
  await intentEnds(remit, await remit.follow("no"), { status: "rejected", endReason: "failed" });
});

test("a report's proposals are validated as data, and become plans that wait for a person", async () => {
  const remit = await startRunbooks();
  await remit.add(`name: audit
description: Finds things
steps:
  - { id: find, check: cat found, proposes: mark }
  - { id: log, check: cat log }
fixes:
  mark:
    title: Mark {{file}}
    description: Marks it
    parameters: { file: { type: name } }
    steps:
      - { id: mark, host: true, actions: { run: [touch, "{{file}}"] }, check: { run: [ls, "{{file}}"] } }
`);
  const lines = (...files) => files.map((file) => `Proposed fix: mark\tfile=${file}\n`).join("");
  remit.put("found", lines("a", "a", "b", "$(touch c)"));
  remit.put("log", lines("d"));
  const report = await remit.follow("audit");
  expect(report.fixes).toMatchObject(
    ["Mark a", "Mark b"].map((title) => ({ title, status: "approval_pending" })),
  );
  expect(report.passedOver).toEqual([expect.stringContaining("file must be a name")]);

  await remit.restart();
  expectSealed(await remit.approved(report.fixes[0]));
  expect((await remit.admin.ok.get(`/intents/${report.intentId}`)).status).toBe("executing");
  await remit.approver.ok.post(`/approvals/${report.fixes[1].approvalId}/reject`);
  await intentEnds(remit, report, { status: "completed" });
  expect(readdirSync(remit.workspace)).toEqual(["a", "found", "log"]);
});
