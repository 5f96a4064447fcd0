import { expect, onTestFinished, test } from "vitest";
import { recordKindSchema } from "@/lib/features/finder/hit";
import { FINDER_LIMITS } from "@/lib/features/finder/limits";
import { command, fileAction } from "../support/actions";
import { misuse } from "../support/anomalies";
import { resultsOf } from "../support/bench-results";
import { adding } from "../support/change-requests";
import { readyExport } from "../support/exports";
import { ask, find, idsOf, pagesOf } from "../support/finder";
import { askThrough } from "../support/gateway";
import { startInstallation } from "../support/installation";
import { importPattern } from "../support/learning";
import { startService } from "../support/loopback-service";
import { startPlanning } from "../support/plans";
import { startPostgres } from "../support/postgres";
import { erase } from "../support/retention";
import { startRunner } from "../support/runner";
import { startModel } from "../support/scripted-model";
import { runFile, span, TRACE } from "../support/spans";
import { CAREFUL, startRollout } from "../support/strategies";
import { addEvents } from "../support/streams";

/** A record of each kind, all the owner's: the route that opens it, words that it holds, and its ref. */
async function oneOfEach(remit) {
  const { admin, owner, agent, workspace } = remit;
  const intent = await agent.open("Fix the tests. The Ledger is off by a cent.", { sessionId: "nightly" });
  const held = await agent.act(intent, command("git push origin zebra"));
  const steps = [{ id: "a", check: fileAction("read", "missing") }];
  const planned = await agent.open("Tidy the notes");
  const plan = await agent.ok.post(`/intents/${planned.id}/plans`, { title: "Sort the almanac", steps });
  await agent.ok.get(`/plans/${plan.id}?wait=20`);
  const rollback = await owner.ok.post(`/intents/${(await agent.open("Rename the quokka")).id}/rollback`);
  const run = await owner.ok.post("/runs/import", runFile([span(1)], "The walrus run"));
  const anomaly = await misuse(remit);
  const [session] = (await admin.ok.get("/agent-sessions?name=nightly")).items;
  const team = await admin.ok.post("/teams", { name: "Payments", memberIds: [owner.id] });
  const folder = await admin.ok.post("/workspaces", { path: workspace });
  await agent.ok.post("/mcp/listings", { server: "orders", transport: "stdio", tools: [{ name: "get" }] });
  const [server] = (await admin.ok.get("/mcp/servers")).items;
  const change = await owner.ok.post(
    "/world-model/changes",
    adding({ id: "INV-100", description: "Releases are signed" }),
  );
  await admin.ok.post(`/approvals/${change.approvalId}/approve`);
  const rollout = await startRollout(admin, CAREFUL);
  const pattern = await admin.ok.get(`/patterns/${await importPattern(admin, { name: "Shrink the heron" })}`);
  const result = await owner.ok.post("/bench-results", resultsOf({ hasty: "p" }));
  const hold = await admin.ok.post("/audit/holds", {
    scope: "person",
    subjectId: owner.id,
    reason: "The pelican case",
  });
  const erasure = await erase(remit, await remit.addPerson("manager"));
  const exported = await readyExport(admin);
  const schedule = await admin.ok.post("/audit/schedules", { cadence: "weekly", timeZone: "Asia/Tokyo" });
  const [snapshot] = (await admin.ok.get("/world-model/snapshots")).items;
  const [{ version }] = (await admin.ok.get("/world-model/versions")).items;
  const { url } = await startService((response) => response.end());
  const channel = await admin.ok.post("/channels", { name: "Night desk", kind: "webhook", url });
  await admin.ok.post("/mcp/upstreams", { name: "warehouse", url });
  const siem = { name: "Cold vault", carries: "events", url, paused: true };
  const stream = await admin.ok.post("/audit/streams", siem);
  const scan = await admin.ok.post("/world-model/scans", {});
  const home = remit.scratch.at("home");
  const running = await startRunner({ url: remit.url, owner, home, roots: [workspace] });
  onTestFinished(() => running.stop());
  const [runner] = (await owner.ok.get("/runners")).items;
  const [event] = (await admin.ok.get("/audit/events?type=hold.placed")).items;

  const at = (route, { id, ref }, words) => ({ id, ref, words, route: route.replace(":id", id) });
  return {
    intent: at("/intents/:id", intent, "cent LEDGER"),
    approval: at("/approvals/:id", { id: held.approvalId }, "waiting zebra"),
    action: at("/actions/:id", held, "push zebra"),
    plan: at("/plans/:id", plan, "almanac"),
    run: at("/runs/:id", { id: run.id }, "walrus"),
    anomaly: at("/anomalies/:id", anomaly, anomaly.sentence),
    rollback: at("/rollbacks/:id", rollback, "rollback quokka"),
    session: at("/agent-sessions/:id", session, "nightly"),
    agent: at("/agents/:id", agent, "coder"),
    runner: { ...at("/runners", runner, `${runner.machine} owner`), isListed: true },
    person: at("/users", owner, "owner@example"),
    team: at("/teams/:id", team, "payments"),
    workspace: at("/workspaces/:id", folder, "roots shop"),
    mcp: at("/mcp/servers/:id", server, "orders"),
    upstream: at("/mcp/upstreams", { id: "warehouse" }, "wareh"),
    channel: at("/channels", channel, "desk webhook"),
    rule: at("/world-model/invariants/:id", { id: "INV-100" }, "releases signed"),
    change: at("/world-model/changes/:id", change, "protect books"),
    scan: at("/world-model/scans/:id", scan, `scan admin ${scan.createdAt.slice(0, 10)}`),
    version: at(
      "/world-model/versions?version=:id",
      { id: version, ref: `Version ${version}` },
      "model adds",
    ),
    snapshot: at(
      "/world-model/snapshots/:id",
      { id: snapshot.id, ref: snapshot.id },
      `snapshot ${snapshot.version}`,
    ),
    runbook: at("/runbooks/:id", { id: "deployment" }, "runbook deploy"),
    strategy: at("/strategies/:id", rollout.candidate, "before you change"),
    rollout: at("/rollouts/:id", rollout, "reproduce fault"),
    pattern: at("/patterns/:id", pattern, "heron"),
    lab: at("/bench-results/:id", result, "hasty"),
    export: at("/audit/exports/:id", exported, "export"),
    schedule: at("/audit/schedules", schedule, "each week tokyo"),
    hold: at("/audit/holds", hold, "pelican"),
    erasure: at("/audit/erasures/:id", erasure, "erasure"),
    stream: at("/audit/streams/:id", stream, "cold vault"),
    event: at("/audit/events", { id: String(event.seq), ref: event.hash }, "hold.placed"),
  };
}

test(
  "each role finds exactly the records that it can open, by id, ref, address or text",
  { timeout: 240_000 },
  async () => {
    const remit = await startInstallation();
    const records = await oneOfEach(remit);
    expect(Object.keys(records)).toEqual(recordKindSchema.options);
    const callers = { admin: remit.admin, owner: remit.owner };
    for (const role of ["operator", "manager", "auditor", "engineer"])
      callers[role] = await remit.addPerson(role);

    const hidden = {};
    for (const [kind, { id, ref, words, route, isListed }] of Object.entries(records)) {
      const { href = "" } =
        (await find(remit.admin, id)).find((hit) => hit.kind === kind && hit.id === id) ?? {};
      const texts = [
        id,
        words,
        ref?.toLowerCase(),
        (href.includes(id) || kind === "event") && `https://remit.example${href}`,
      ];
      for (const [who, caller] of Object.entries(callers)) {
        const { status, body } = await caller.get(route);
        const opens = status === 200 && (!isListed || body.items.some((item) => item.id === id));
        if (!opens) (hidden[who] ??= []).push(kind);
        for (const text of texts.filter(Boolean))
          expect
            .soft(idsOf(await find(caller, text), kind).includes(id), `${who}, ${kind}: ${text}`)
            .toBe(opens);
      }
    }
    const forAuditors = ["export", "schedule", "hold", "erasure", "stream", "event"];
    expect(hidden).toEqual({
      owner: ["person", "workspace", "channel", "scan", ...forAuditors],
      operator: ["person", ...forAuditors],
      manager: ["person", "channel", ...forAuditors],
      engineer: [
        ...["intent", "approval", "action", "plan", "run", "anomaly", "rollback", "session", "agent"],
        ...["runner", "person", "team", "workspace", "mcp", "channel", "scan", "lab", ...forAuditors],
      ],
    });
    // Nothing tells another's record from one that does not exist.
    for (const text of [records.intent.id, records.intent.ref, "zebra"])
      expect((await ask(callers.engineer, text)).body).toEqual({ items: [], nextCursor: null });
  },
);

test("a part's id leads to the record that shows it, for those who may open that", async () => {
  const provider = await startModel(() => "Hello.");
  const remit = await startPlanning({ env: provider.env });
  const { admin, agent } = remit;
  const stranger = await remit.addPerson("engineer");
  const factsOf = async (type) => (await admin.ok.get(`/audit/events?type=${type}`)).items[0].facts;

  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  const folder = await admin.ok.post("/workspaces", { path: remit.workspace });
  const database = { name: "shop", url: (await postgres.createDatabase("SELECT 1")).url };
  await admin.ok.post(`/workspaces/${folder.id}/databases`, database);
  const { url } = await startService((response) => response.end());
  const channel = await admin.ok.post("/channels", { name: "Night desk", kind: "webhook", url });
  const change = await admin.ok.post(
    "/world-model/changes",
    adding({ id: "INV-100", description: "Releases are signed" }),
  );
  await (await remit.addPerson("manager")).ok.post(`/approvals/${change.approvalId}/approve`);
  const evidence = [{ requirement: "Key ceremony", document: "a.md" }];
  await admin.ok.post("/world-model/invariants/INV-100/attestations", { evidence });
  const checked = await agent.open("Tidy the notes", {
    structured: { checks: [{ type: "file", path: "a" }] },
  });
  await agent.ok.post(`/intents/${checked.id}/complete`, {});
  const handoff = await (await remit.withRoles()).architect.next();
  const { headers } = await askThrough(remit, "chat");
  const [session] = (await admin.ok.get(`/agent-sessions?agentId=${agent.id}`)).items;
  await agent.ok.post("/spans", { spans: [span(1)] });
  const [run] = (await admin.ok.get("/runs?origin=reported")).items;
  const token = await remit.owner.ok.post("/me/tokens", { label: "Laptop" });
  await askThrough(remit, "chat");
  const [delivery] = (await admin.ok.get("/deliveries")).items;

  for (const [part, kind, id, isForAll] of [
    [(await factsOf("verification.started")).verificationId, "intent", checked.id],
    [handoff.id, "plan", handoff.planId],
    [headers.get("x-remit-request-id"), "session", session.id],
    [TRACE, "run", run.id],
    [change.backTestId, "change", change.id, true],
    [(await factsOf("world_model.attested")).attestationId, "rule", "INV-100", true],
    [(await factsOf("database.added")).databaseId, "workspace", folder.id],
    [delivery.id, "channel", channel.id],
    [token.id, "person", remit.owner.id],
  ]) {
    await expect.poll(() => find(admin, part), { message: kind }).toMatchObject([{ kind, id }]);
    expect(idsOf(await find(stranger, part), kind), kind).toEqual(isForAll ? [id] : []);
  }
  const requestId = headers.get("x-remit-request-id");
  const [{ href, detail }] = await find(admin, requestId);
  const listed = (query) => admin.ok.get(`/agent-sessions/${session.id}/requests?${query}`);
  expect(detail).toContain("model request");
  expect((await listed("")).items).toHaveLength(2);
  expect((await listed(href.split("?")[1])).items).toMatchObject([{ id: requestId }]);
});

test("the cursor leads through a long history, and gives each match once", async () => {
  const { admin, owner, agent } = await startInstallation();
  const older = await agent.open("Fix the tests");
  const needle = await agent.act(older, fileAction("read", "needle.txt"));
  const intent = await agent.open("Fix the tests");
  const marked = [];
  for (let done = 0; done <= FINDER_LIMITS.readPerKind; done += 20) {
    const paths = Array.from(
      { length: 20 },
      (_none, at) => `${at === 0 ? "marked" : "plain"}/${done + at}.ts`,
    );
    marked.unshift(
      (await Promise.all(paths.map((path) => agent.act(intent, fileAction("read", path)))))[0].id,
    );
  }

  for (const caller of [admin, owner]) {
    const pages = await pagesOf(caller, "action needle");
    expect(pages.map(({ items }) => idsOf(items, "action"))).toEqual([[], [needle.id]]);
    expect(idsOf(await find(caller, "marked/"), "action")).toEqual(marked);
    expect((await ask(caller, needle.id)).body.items).toMatchObject([{ id: needle.id }]);
  }
  const intents = [];
  for (let count = 0; count < 7; count++) intents.unshift((await agent.open("Feed the otter")).id);
  expect((await pagesOf(owner, "intent otter")).map(({ items }) => idsOf(items, "intent"))).toEqual([
    intents.slice(0, FINDER_LIMITS.hitsPerKind),
    intents.slice(FINDER_LIMITS.hitsPerKind),
  ]);
});

test("an old event is found at once by its number or its type, and by its hash a page later", async () => {
  const remit = await startInstallation();
  const { admin } = remit;
  const [{ seq, hash }] = (await admin.ok.get("/audit/events?type=agent.created")).items;
  await addEvents(remit, FINDER_LIMITS.hashesPerAnswer);
  const eventsByPage = async (text) => (await pagesOf(admin, text)).map(({ items }) => idsOf(items, "event"));

  for (const text of [`#${seq}`, "agent.created coder"])
    expect(await eventsByPage(text)).toEqual([[`${seq}`]]);
  expect(await eventsByPage(hash)).toEqual([[], [`${seq}`]]);
  expect(await eventsByPage("0".repeat(64))).toEqual([[], []]);
});
