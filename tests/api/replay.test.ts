import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openOffline } from "@/lib/features/decisions/judge-offline";
import { readRecordings } from "@/lib/interfaces/cli/check/read-recordings";
import { createRemit } from "@/lib/interfaces/sdk";
import { command, fileAction } from "../support/actions";
import { eventually } from "../support/eventually";
import { problem, startInstallation } from "../support/installation";
import { download, keyOf, runFile, span } from "../support/spans";
import { terminalOf } from "../support/terminal";
import { LEDGER_RULE, withRules } from "../support/world-model";

const FIX = "Fix the failing unit tests, but don't touch migrations/";
const SECRET = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;

/** Each action is only judged, and reported as done if it is allowed. */
async function work(agent, actions, extra = {}) {
  const intent = await agent.open(FIX, extra);
  for (const { fails, ...action } of actions) {
    const { id, decision } = await agent.act(intent, action);
    if (decision === "allow")
      await agent.ok.post(`/actions/${id}/result`, { ok: !fails, output: `done with ${SECRET}` });
  }
  return intent;
}

test("a window opens at the end, around any action, or at a cursor, and the windows make up the run", async () => {
  const { agent, owner } = await startInstallation();
  const intent = await agent.open(FIX);
  const ids = [];
  for (let number = 0; number < 25; number++)
    ids.push((await agent.act(intent, fileAction("read", `${number}.txt`))).id);
  const read = (query) => owner.ok.get(`/runs/${intent.id}/steps?limit=10&${query}`);
  const idsOf = ({ items }) => items.map((step) => step.verdict.facts.actionId);

  expect(idsOf(await read("show=actions"))).toEqual(ids.slice(15));
  const around = await read(`show=actions&action=${ids[4]}`);
  expect(idsOf(around)).toEqual(ids.slice(3, 13));
  expect(around).toMatchObject({ found: around.items[1].key, offset: 3, total: 25 });
  expect(await read("action=unknown")).toMatchObject({ found: null, nextCursor: null });

  const denied = await agent.act(intent, fileAction("write", "migrations/1.sql", "x"));
  const all = [];
  for (let cursor = "first"; cursor;) {
    const page = await read(`show=actions&cursor=${cursor}`);
    all.push(...idsOf(page));
    cursor = page.nextCursor;
  }
  expect(all).toEqual([...ids, denied.id]);
  const stopped = await read("show=stopped");
  expect(idsOf(stopped)).toEqual([denied.id]);
  expect(stopped.verdicts.buckets.reduce((sum, { allowed }) => sum + allowed, 0)).toBe(25);
});

test("each step has the files and permissions of its time, and looking changes nothing", async () => {
  const { agent, owner, admin, workspace, eventCount, passSeconds } = await startInstallation();
  writeFileSync(`${workspace}/a.txt`, "zero\n");
  const intent = await agent.open("Fix the failing unit tests");
  const write = (path, content) => agent.act(intent, fileAction("write", path, content, { execute: true }));
  const first = await write("a.txt", "one\n");
  await agent.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "Push the branch. Don't touch docs/" });
  const waiting = await write("b.txt", "new\n");
  await owner.ok.post(`/intents/${intent.id}/approve`);
  const granted = await write("a.txt", "two\n");
  await admin.ok.post(`/intents/${intent.id}/rollback`, { toActionId: waiting.id });
  expect((await owner.ok.get(`/runs/${intent.id}/steps/last/state`)).putBack).toEqual(["b.txt"]);
  passSeconds(2 * 86_400);
  await admin.ok.post(`/intents/${intent.id}/halt`);
  const events = eventCount();

  async function stateAt(query) {
    const path = `/runs/${intent.id}/steps/${(await owner.ok.get(`/runs/${intent.id}/steps?${query}`)).found}`;
    const { files, grants, constraints, ...rest } = await owner.ok.get(`${path}/state`);
    const described = files.map(async ({ path: name, ref, now }) => {
      const { hunks } = await owner.ok.get(`${path}/files/${ref}`);
      return [name + (now ? "*" : ""), ...hunks[0].lines].join(" ");
    });
    return {
      ...rest,
      files: await Promise.all(described),
      grants: grants.flatMap(({ scope }) => scope),
      constraints: constraints.length,
    };
  }
  const exact = { constraintsExact: true, halted: false };
  expect(await stateAt("step=first")).toMatchObject({
    ...exact,
    status: "draft",
    files: [],
    grants: [],
    constraints: 0,
  });
  expect(await stateAt(`action=${first.id}`)).toMatchObject({
    ...exact,
    files: ["a.txt* -zero +one"],
    grants: [],
    constraints: 0,
  });
  expect(await stateAt(`action=${waiting.id}`)).toMatchObject({
    ...exact,
    files: ["b.txt* +new", "a.txt -zero +one"],
    grants: [],
    constraints: 1,
  });
  expect(await stateAt(`action=${granted.id}`)).toMatchObject({
    status: "executing",
    files: ["a.txt* -zero +two", "b.txt +new"],
    grants: ["git.push"],
  });
  expect(await stateAt("step=last")).toMatchObject({
    halted: true,
    files: ["a.txt -zero +one"],
    grants: [],
    constraints: 1,
  });
  expect([eventCount(), readFileSync(`${workspace}/a.txt`, "utf8")]).toEqual([events, "one\n"]);
});

test("a file of credentials is listed at a step, but not shown", async () => {
  const { agent, owner, workspace } = await startInstallation();
  const intent = await agent.open(FIX);
  const { id } = await agent.act(intent, command("npm run setup"));
  writeFileSync(`${workspace}/.env`, "PIN=4711\n");
  await agent.ok.post(`/actions/${id}/result`, { ok: true });
  const [file] = (await owner.ok.get(`/runs/${intent.id}/steps/last/state`)).files;
  expect([file.path, await owner.ok.get(`/runs/${intent.id}/steps/last/files/${file.ref}`)]).toEqual([
    ".env",
    { kind: "secret" },
  ]);
});

test("two runs are lined up from their first divergence, in whichever folder each worked", async () => {
  const { url, agent, owner, workspace, scratch, addAgent } = await startInstallation();
  const elsewhere = scratch.at("roots", "copy");
  mkdirSync(elsewhere);
  const opening = (folder) => [fileAction("read", `${folder}/a.txt`), command("ls", { description: folder })];
  const left = await work(agent, [...opening(workspace), command("npm test"), command("git status")]);
  const right = await work(
    agent,
    [...opening(elsewhere), command("npm test", { fails: true }), command("pwd"), command("git status")],
    { workspace: elsewhere },
  );

  const compared = await owner.ok.get(`/runs/${left.id}/compare?with=${right.ref}`);
  expect(compared).toMatchObject({ compared: "actions", firstDivergence: 2, differing: 2, total: 5 });
  expect(compared.items.map(({ difference }) => difference)).toEqual([
    "same",
    "same",
    "outcome",
    "only_right",
    "same",
  ]);
  expect(compared.items[2]).toMatchObject({
    left: { name: "run npm test", outcome: "allowed, succeeded" },
    right: { outcome: "allowed, failed" },
  });
  expect(await terminalOf(url, owner).text("runs", "compare", left.ref, right.ref)).toMatch(
    /first part at number 3.*\n3 > +outcome/s,
  );
  const foreign = await (await addAgent()).open(FIX);
  expect(await owner.get(`/runs/${left.id}/compare?with=${foreign.id}`)).toMatchObject(
    problem(404, "not_found"),
  );
});

test("a run is judged again under an earlier version, a change request or a draft, and nothing changes", async () => {
  const remit = await startInstallation();
  const { url, agent, owner, addPerson, eventCount, scratch } = remit;
  const { version, yaml } = await owner.ok.get("/world-model");
  const ledger = fileAction("write", "2026.ledger", "x");
  const [intent, other] = [await work(agent, [ledger, command("ls")]), await work(agent, [ledger])];
  const invariant = {
    description: "Ledgers are never changed",
    enforce: { when: 'effects.exists(e, e.touches("*.ledger"))' },
  };
  const change = await owner.ok.post("/world-model/changes", {
    change_type: "add_invariant",
    proposed_change: { invariant },
    evidence: ["docs/billing.md"],
  });
  const judge = (run, under) => owner.ok.post(`/runs/${run.id}/judge`, under);
  const newlyDenied = {
    replayed: 2,
    differences: [{ shift: "newly_denied", action: "write 2026.ledger", intentId: intent.id }],
  };
  expect(await judge(intent, { change: change.ref })).toMatchObject(newlyDenied);
  await remit.admin.ok.post(`/approvals/${change.approvalId}/approve`);
  expect((await agent.act(other, ledger)).decision).toBe("deny");
  await eventually(async () =>
    expect((await owner.ok.get(`/world-model/back-tests/${change.backTestId}`)).finishedAt).toBeDefined(),
  );
  const auditor = await addPerson("auditor");
  const events = eventCount();

  expect(await judge(intent, {})).toMatchObject(newlyDenied);
  expect(await judge(other, { version })).toMatchObject({
    replayed: 2,
    differences: [{ shift: "newly_allowed" }],
  });
  writeFileSync(scratch.at("draft.yaml"), withRules(yaml, LEDGER_RULE));
  expect(
    await terminalOf(url, owner).text("runs", "judge", intent.ref, "--world-model", scratch.at("draft.yaml")),
  ).toContain("1 of 2.\n  allow -> deny: write 2026.ledger");
  expect(await owner.post(`/runs/${intent.id}/judge`, { yaml: "invariants: 1" })).toMatchObject(
    problem(400, "invalid_model"),
  );
  expect(await auditor.post(`/runs/${intent.id}/judge`, { yaml })).toMatchObject(problem(403, "forbidden"));
  expect(eventCount()).toBe(events);
});

test("the SDK records spans and artifacts, and a lost span never costs the work's result", async () => {
  const { url, agent, owner, workspace } = await startInstallation();
  const lost = [];
  const remit = createRemit({
    url,
    key: agent.secret,
    onSpanError: (error, name) => lost.push([name, error.code]),
  });
  const intent = await remit.openIntent({ rawInput: FIX, workspace });
  const bytes = Uint8Array.from({ length: 20_000 }, (_, index) => 255 - (index % 256)).subarray(2);
  const failure = new Error("No such table");

  const value = await intent.span("plan", async (plan) => {
    plan.setAttributes({ files: 3 });
    plan.addEvent("chose", { password: "hunter2hunter2" });
    await plan.saveArtifact({
      name: "../page.html",
      content: Buffer.from(`<b>${SECRET}</b>`),
      mediaType: "text/html",
    });
    await expect(plan.span("query", () => Promise.reject(failure))).rejects.toBe(failure);
    return 42;
  });
  await intent.saveArtifact({ name: "shot.png", content: bytes });
  expect([value, await intent.span("large", () => 7, { count: 1n }), lost]).toEqual([
    42,
    7,
    [["large", "invalid_input"]],
  ]);
  await expect(intent.saveArtifact({ name: "a", content: "", mediaType: "html" })).rejects.toThrow(
    /must be a media type/,
  );

  const { items } = await owner.ok.get(`/runs/${intent.id}/steps?show=spans`);
  const path = (name) => `/runs/${intent.id}/steps/${items.find((step) => step.name === name).key}`;
  expect(items.map(({ name, depth, failed }) => [name, depth, failed])).toEqual([
    ["plan", 0, undefined],
    ["../page.html", 1, undefined],
    ["query", 1, true],
    ["shot.png", 0, undefined],
  ]);
  expect(await owner.ok.get(`${path("plan")}/span`)).toMatchObject({
    attributes: { files: 3 },
    events: [{ attributes: { password: "[redacted]" } }],
  });
  const page = await download(url, owner, `${path("../page.html")}/artifact`);
  expect(Object.fromEntries(page.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": 'attachment; filename="_._page.html"',
  });
  expect(await page.text()).toBe("<b>[redacted]</b>");
  expect(
    new Uint8Array(await (await download(url, owner, `${path("shot.png")}/artifact`)).arrayBuffer()),
  ).toEqual(bytes);
});

describe("export and import", () => {
  const PATCH = "*** Begin Patch\n*** Update File: migrations/1.sql\n@@\n-a\n+b\n*** End Patch";
  const ACTIONS = [
    command("npm test"),
    fileAction("write", "a.txt", "1"),
    { type: "file_patch", parameters: { patch: PATCH } },
    command("git push"),
  ];

  test("a run imports again as spans alone, and exports as OTLP and for `remit check`", async () => {
    const remit = await startInstallation();
    const { url, agent, owner, admin, sql, scratch, addAgent, addPerson } = remit;
    const intent = await work(agent, ACTIONS);
    await agent.ok.post("/spans", {
      intentId: intent.id,
      spans: [span(1, { name: "notes.md", artifact: { text: "Done\u2028" } })],
    });
    const { run, text, json } = terminalOf(url, owner);
    async function save(id, format) {
      writeFileSync(scratch.at(format), await text("runs", "export", id, "--format", format));
      return scratch.at(format);
    }
    const governed = () =>
      sql(`SELECT ${["Intent", "Action", "Approval"].map((table) => `(SELECT COUNT(*) FROM "${table}")`)}`);
    const [before, events] = [governed(), remit.eventCount()];

    const file = await save(intent.ref, "jsonl");
    expect(readFileSync(file, "utf8")).toContain("done with [redacted]");
    const imported = await json("runs", "import", file);
    expect(imported).toMatchObject({ origin: "imported", name: intent.structured.what, senderName: "owner" });
    expect((await owner.ok.post("/runs/import", gzipSync(readFileSync(file)))).id).toBe(imported.id);
    expect([governed(), remit.eventCount()]).toEqual([before, events + 1]);

    const [original, copy] = await Promise.all(
      [intent, imported].map(({ id }) => owner.ok.get(`/runs/${id}/steps`)),
    );
    expect(copy.items.map(({ kind }) => kind)).toEqual(Array(original.total).fill("span"));
    expect(copy.items.flatMap(({ claimed }) => claimed ?? [])).toEqual(["allow", "allow", "deny", "ask"]);
    expect(copy.verdicts.buckets).toEqual([]);
    expect(await (await download(url, owner, `/runs/${imported.id}/steps/${keyOf(1)}/artifact`)).text()).toBe(
      "Done\u2028",
    );
    expect(await owner.ok.get(`/runs/${intent.id}/compare?with=${imported.id}`)).toMatchObject({
      total: 4,
      firstDivergence: null,
    });
    expect(await owner.post(`/runs/${imported.id}/judge`)).toMatchObject(problem(409, "wrong_state"));

    // A span that claims to be an action is none of the intent's.
    const claim = { "remit.verdict.decision": "allow", "remit.action": command("git push") };
    await agent.ok.post("/spans", { intentId: intent.id, spans: [span(2, { attributes: claim })] });
    for (const { id } of [intent, imported]) {
      const { value: recording } = await readRecordings(await save(id, "check")).next();
      const offline = openOffline(recording.task, recording);
      expect(recording.actions.map(({ action }) => offline.judge(action).decision)).toEqual([
        "allow",
        "allow",
        "deny",
        "ask",
      ]);
    }

    const collector = await addAgent();
    const headers = { authorization: `Bearer ${collector.secret}`, "content-type": "application/json" };
    const sent = await fetch(`${url}/v1/traces`, {
      method: "POST",
      headers,
      body: readFileSync(await save(intent.id, "otlp")),
    });
    expect(await sent.json()).toEqual({});
    const root = (await collector.ok.get("/runs")).items.find(({ name }) => name === "invoke_agent coder");
    expect(await collector.ok.get(`/runs/${root.id}/steps`)).toMatchObject({
      total: original.total,
      orphans: 0,
    });
    expect(await collector.get(`/runs/${root.id}/export?format=check`)).toMatchObject(
      problem(409, "wrong_state"),
    );

    expect(await (await addPerson("engineer")).get(`/runs/${imported.id}`)).toMatchObject(
      problem(404, "not_found"),
    );
    expect(await (await addPerson("operator")).post(`/runs/${imported.id}/delete`)).toMatchObject(
      problem(403, "forbidden"),
    );
    expect(await admin.post(`/runs/${root.id}/delete`)).toMatchObject(problem(409, "wrong_state"));
    await run("runs", "delete", imported.id);
    expect(await run("runs", "export", imported.id)).toEqual({
      status: 1,
      stdout: "",
      message: "There is no such run.",
    });
    expect(await text("runs", "list")).toMatch(new RegExp(`\n${intent.ref} +judged +coder [^\n]*\n$`));
  });

  test("a malformed file names its line and stores nothing, and a good one is redacted", async () => {
    const { owner, sql, eventCount } = await startInstallation();
    const good = runFile(
      [span(1, { name: `use ${SECRET}`, attributes: { [SECRET]: [SECRET] } }), span(2, { parent: 1 })],
      `A run of ${SECRET}`,
    );
    const [opening, first, second, end] = good.trim().split("\n");
    const events = eventCount();
    for (const [file, detail] of [
      ["\n", /^Line 1: The file is empty/],
      [[first], /^Line 1: It must have "type": "run"/],
      [[opening.replace(":1,", ":2,")], /^Line 1: version must be 1/],
      [[opening, "", first.slice(0, -9), end], /^Line 3: It is not a JSON object/],
      [[opening, first, second.replace(/Z"/, '"'), end], /^Line 3: start must be a time with its zone/],
      [[opening, first.replace('"span"', '"grant"')], /^Line 2: type must be/],
      [[opening, first, second], /^Line 3: .* cut short/],
      [[opening, first, end], /^Line 3: It counts 2 spans, but the file has 1/],
      [good + good, /^Line 5: It follows the end/],
      [Buffer.concat([Buffer.from(`${opening}\n`), Buffer.from([0xe9, 0x0a])]), /^Line 2: It is not UTF-8/],
      [gzipSync(good).subarray(0, 40), /gzip, but damaged/],
    ]) {
      const { status, body } = await owner.post("/runs/import", Array.isArray(file) ? file.join("\n") : file);
      expect([status, body.detail]).toEqual([400, expect.stringMatching(detail)]);
    }
    expect([eventCount(), sql(`SELECT "id" FROM "Span" UNION SELECT "id" FROM "Trace"`)]).toEqual([
      events,
      [],
    ]);

    const { id, name } = await owner.ok.post("/runs/import", good);
    expect(name).toBe("A run of [redacted]");
    expect(JSON.stringify([sql(`SELECT * FROM "Span"`), sql(`SELECT * FROM "Trace"`)])).not.toContain(SECRET);
    for (const same of [
      `\uFEFF${good.replaceAll("\n", "\r\n\r\n")}`,
      Buffer.from(`\uFEFF${good}`, "utf16le"),
      good.replace(/T([\d:.]+)Z/g, " $1+0000"),
      [opening, first, first, second, end].join("\n"),
    ])
      expect((await owner.ok.post("/runs/import", same)).id).toBe(id);
  });
});
