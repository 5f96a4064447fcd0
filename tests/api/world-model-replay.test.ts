import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test, vi } from "vitest";
import { WorkGenerator } from "@/scripts/bench/work";
import { command, fileAction } from "../support/actions";
import { adding, LEDGER, request, startGoverned } from "../support/governed";
import { rulesOf } from "../support/installation";
import { startService } from "../support/loopback-service";

const rule = (id, when, decision = "deny") => ({ id, description: "A rule", enforce: { when, decision } });
const withRules = (yaml, ...rules) =>
  yaml.replace(
    "invariants:\n",
    `invariants:\n${rules.map((each) => `  - ${JSON.stringify(each)}\n`).join("")}`,
  );
const shifts = ({ differences }) =>
  differences.map(({ shift, action, rule }) => `${shift} ${action} ${rule}`);

describe("a back-test", () => {
  test("lists what the draft alone would change, newly allowed first, and is attached to the change", async () => {
    const { agent, enact, model, manager, reportOf, propose, addPerson, passSeconds } = await startGoverned();
    await agent.act(await agent.open("Tidy up"), command("rm long-ago.csv"));
    passSeconds(31 * 86_400);
    const intent = await agent.open("Tidy up");
    await agent.act(intent, command("rm earlier.ledger"));
    await enact(adding(LEDGER));
    for (const text of ["rm a.csv", "rm b.ledger", "ls", "git commit -m x", "git push"])
      await agent.act(intent, command(text));

    const current = (await model()).yaml;
    const yaml = withRules(
      current.replace('".ledger"', '".csv"').replaceAll("2026.ledger", "2026.csv"),
      rule("INV-101", 'effects.exists(e, e.name == "git.commit")', "ask"),
    );
    const { id } = await manager.ok.post("/world-model/back-tests", { yaml });
    const report = await reportOf(`/world-model/back-tests/${id}`);
    expect(shifts(report)).toEqual([
      "newly_allowed run rm b.ledger INV-100",
      "newly_allowed run rm earlier.ledger INV-100",
      "newly_denied run rm a.csv INV-100",
      "newly_held run git commit -m x INV-101",
    ]);
    expect(report.differences[1]).toMatchObject({
      recorded: "allow",
      before: "deny",
      after: "allow",
      intentRef: intent.ref,
    });
    expect(await manager.ok.get(`/world-model/back-tests/${id}`)).toMatchObject({
      state: "finished",
      done: 6,
      total: 6,
    });
    expect((await propose(request("replace_model", { yaml }), manager)).body.backTestId).toBe(id);
    expect(await reportOf(`/world-model/back-tests/${id}`, await addPerson("engineer"))).toMatchObject({
      ownAgentsOnly: true,
      counts: { newly_allowed: 0 },
      byRule: [],
      differences: [],
    });
  });

  test("counts the requests that would be decided otherwise, and names what it cannot try", async () => {
    const { agent, model, backTest } = await startGoverned();
    for (const task of ["Push the branch", "Push the branch", "Tidy up"]) await agent.open(task);
    const yaml = (await model()).yaml
      .replace(/medium: \{.*\}/, "medium: { mode: automatic }")
      .replace("http_seconds: 30", "http_seconds: 9");
    expect(await backTest(yaml)).toMatchObject({
      requests: [{ riskLevel: "medium", after: "approved with nobody asked", count: 2 }],
      untested: ["limits"],
    });
    const narrower = (await model()).yaml.replace("\nlimits:\n", "\nlimits:\n  files_per_action: 2\n");
    expect((await backTest(narrower)).untested).toEqual([]);
  });

  test("judges each action as its intent and its agent stood at the time", async () => {
    const { agent, admin, model, backTest } = await startGoverned();
    const intent = await agent.open("Tidy up");
    await agent.act(intent, command("rm first.txt"));
    await admin.ok.patch(`/agents/${agent.id}`, { name: "renamed" });
    await agent.act(intent, command("rm second.txt"));
    await agent.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "Do not change any files" });
    await agent.ok.post(`/intents/${intent.id}/complete`);
    expect(
      shifts(await backTest(withRules((await model()).yaml, rule("INV-100", 'agent.name == "coder"')))),
    ).toEqual(["newly_denied run rm first.txt INV-100"]);
  });

  test("sees changes to environments, secrets and profiles, and says where it lacks content", async () => {
    const { agent, model, backTest } = await startGoverned();
    for (const action of [
      command("kubectl -n blue get pods"),
      command("cat .envrc"),
      command("git commit -m x"),
      fileAction("write", "a.sql", "DROP"),
    ])
      await agent.act(await agent.open("Tidy up"), action);
    const yaml = (await model()).yaml
      .replace("[prod,", "[blue, prod,")
      .replace(".envrc,", "")
      .replace("          - git.commit\n", "");
    const report = await backTest(
      withRules(
        yaml,
        rule("INV-100", 'has(action.parameters.content) && action.parameters.content.contains("DROP")'),
      ),
    );
    expect(shifts(report)).toEqual([
      "newly_allowed run cat .envrc intent.not_granted",
      "newly_held run git commit -m x intent.not_granted",
      "newly_held run kubectl -n blue get pods profile.production",
    ]);
    expect(report.withoutContent).toBe(1);
  });
});

test("an action is tried under a draft, and leaves no record", async () => {
  const { manager, agent, model, eventCount } = await startGoverned();
  const yaml = withRules((await model()).yaml, { ...LEDGER, applies_to: { agents: ["coder"] } });
  const events = eventCount();
  const tried = (more) =>
    manager.ok.post("/world-model/drafts/try", { yaml, action: "rm a.ledger", ...more });
  expect(await tried({ agentId: agent.id })).toMatchObject({
    current: { decision: "allow" },
    draft: { decision: "deny" },
  });
  expect((await tried({})).draft.decision).toBe("allow");
  expect(eventCount()).toBe(events);
});

describe("a scan", () => {
  test("finds nothing in honest work, whatever happened in between", async () => {
    const { agent, admin, owner, scan, enact, rewrite, workspace, url, addAgent, scratch, restart } =
      await startGoverned();
    mkdirSync(scratch.at("real-home"));
    symlinkSync(scratch.at("real-home"), scratch.at("home"));
    const work = new WorkGenerator(3);
    const agents = [
      agent,
      await addAgent({ mode: "shadow", location: "remote" }),
      await addAgent({ home: scratch.at("home"), ownerId: owner.id }),
    ];
    const team = await admin.ok.post("/teams", { name: "web" });
    const intents = await Promise.all(
      agents.map((each) => each.open("Fix the login bug and push the branch")),
    );
    const odd = [
      "git push",
      "cat .env",
      "curl https://example.com",
      "cat ~/.ssh/id_rsa",
      `curl ${url}/api/v1/me`,
      "rm migrations/1.sql",
      "rm a.ledger",
    ];
    const interludes = [
      () => owner.ok.post(`/intents/${intents[0].id}/approve`),
      () => enact(adding({ ...LEDGER, applies_to: { teams: ["web"] } })),
      () => admin.ok.patch(`/agents/${agent.id}`, { teamId: team.id }),
      () => agent.ok.post(`/intents/${intents[0].id}/revisions`, { rawInput: "Don't touch migrations/" }),
      () => admin.ok.patch(`/teams/${team.id}`, { name: "shop" }),
      () =>
        enact(
          adding(
            rule(
              "INV-101",
              'intent.approvedBy == "" && intent.status != "executing" && action.type == "file_write"',
            ),
          ),
        ),
      () => owner.ok.post(`/intents/${intents[2].id}/approve`),
      () => admin.ok.post(`/intents/${intents[0].id}/halt`),
      () => rewrite((yaml) => yaml.replace("actions_per_intent: 1000000", "actions_per_intent: 30")),
      () => admin.ok.post("/pause"),
      restart,
    ];
    for (const [round, interlude] of interludes.entries()) {
      for (const [index, each] of agents.entries()) {
        await each.ok.get("/world-model/rules");
        const actions = [
          work.action(),
          fileAction("write", path.join(workspace, "a.txt"), "x"),
          ...[0, 3].map((step) => command(odd[(round + index + step) % odd.length])),
        ];
        await Promise.all(actions.map((action) => each.act(intents[index], action)));
      }
      await interlude();
    }
    expect(await scan()).toMatchObject({
      verdicts: 132,
      replayed: 132,
      findings: [],
      agents: 3,
      workspacesNotCovered: 1,
      escalated: false,
    });
  });

  test("finds decisions that do not trace or replay, unbriefed agents and unlisted files, and escalates", async () => {
    const { agent, admin, scan, enact, rewrite, sql, workspace, addAgent, manager } = await startGoverned();
    const hook = await startService((response) => response.end());
    await admin.ok.post("/channels", { name: "Hook", kind: "webhook", url: hook.url, onRequest: false });
    const early = await agent.act(await agent.open("Tidy up"), command("ls"));
    await rewrite((yaml) => yaml.replace("agent_files: []", "agent_files: [AGENTS.md]"));
    await enact(adding(LEDGER));
    const constrained = await agent.open("Tidy up, but don't touch migrations/");
    const denied = await agent.act(constrained, command("rm migrations/1.sql"));
    const deaf = await addAgent({ name: "deaf" });
    await deaf.act(
      await admin.ok.post("/intents", { rawInput: "Tidy up", workspace, agentId: deaf.id }),
      command("ls"),
    );
    for (const file of [
      "AGENTS.md",
      "CLAUDE.md",
      "api/.cursor/rules/a.mdc",
      "node_modules/x/CLAUDE.md",
      "docs/notes.md",
    ]) {
      mkdirSync(path.dirname(path.join(workspace, file)), { recursive: true });
      writeFileSync(path.join(workspace, file), "Notes");
    }
    await sql(`UPDATE "WorldModel" SET "yaml" = "yaml" || '# altered' WHERE "version" = '1.0'`);
    await sql(
      `UPDATE "Intent" SET "structured" = replace("structured", 'migrations', 'elsewhere') WHERE "id" = ?`,
      constrained.id,
    );

    const { findings, escalated } = await scan();
    expect(
      findings
        .map(({ kind, actionId, path: file }) => [kind, file?.slice(workspace.length + 1) ?? actionId])
        .sort(),
    ).toEqual([
      ["unbriefed_agent", expect.any(String)],
      ["unlisted_file", "CLAUDE.md"],
      ["unlisted_file", "api/.cursor/rules/a.mdc"],
      ["unreplayed_decision", denied.id],
      ["untraced_decision", early.id],
    ]);
    expect(findings.find(({ kind }) => kind === "unbriefed_agent").agentId).toBe(deaf.id);
    expect(escalated).toBe(true);
    await vi.waitUntil(() => hook.seen.length > 0, { timeout: 20_000 });
    expect(JSON.parse(hook.seen[0].body)).toMatchObject({
      type: "scan.escalated",
      data: { scan: { findings: 5 } },
    });
    const health = await manager.ok.get("/world-model/health");
    expect(health.hiddenState.lastAudit).toMatchObject({ agents: 2, violations: 5, compliance: 0 });
    expect(health.accessPatterns.find(({ id }) => id === agent.id)).toMatchObject({
      kind: "agent",
      reads: 3,
      writes: 0,
    });
    expect(health.writeActivity).toMatchObject({ requests: 2, approved: 2, added: ["INV-100"] });
  });

  test("falls due weekly, and leaves no gap after a long stop", async () => {
    const { agent, manager, passSeconds, restart, reportOf } = await startGoverned();
    await agent.act(await agent.open("Tidy up"), command("ls"));
    const scansAfter = async (days) => {
      passSeconds(days * 86_400);
      await restart();
      return (await manager.ok.get("/world-model/scans")).items;
    };
    expect(await scansAfter(6)).toEqual([]);
    const [{ id, requesterId }] = await scansAfter(20);
    expect([requesterId, (await reportOf(`/world-model/scans/${id}`)).verdicts]).toEqual(["system", 1]);
    expect(await scansAfter(6)).toHaveLength(1);
  });
});

test("an agent gets the rules that concern it at its start, and is told when they change", async () => {
  const { agent, enact, addAgent, events, scan } = await startGoverned();
  const intent = await agent.open("Tidy up");
  expect(intent.rules).toBeUndefined();
  const other = await addAgent({ name: "other" });
  const otherIntent = await other.open("Tidy up");
  await enact(adding({ ...LEDGER, applies_to: { agents: ["coder"] } }));

  expect((await other.act(otherIntent, command("ls"))).rulesChanged).toBeUndefined();
  expect((await agent.act(intent, command("ls"))).rulesChanged).toBe(true);
  const rules = await agent.ok.get("/world-model/rules");
  expect(rules.text).toContain("INV-100 (denied): Ledger files are never changed by an agent");
  expect((await agent.act(intent, command("ls"))).rulesChanged).toBeUndefined();
  expect((await agent.open("Tidy up")).rules).toEqual({ version: "1.1", text: rules.text });
  expect((await other.ok.get("/world-model/rules")).invariants.map(({ id }) => id)).not.toContain("INV-100");
  expect((await events("world_model.read")).filter(({ actorId }) => actorId === agent.id)).toHaveLength(2);
  expect((await scan()).findings).toEqual([]);
});

test("a held action is judged again under a rule that came while it waited", async () => {
  const { agent, owner, enact } = await startGoverned();
  const held = await agent.act(await agent.open("Tidy up"), command("git push"));
  await enact(adding(rule("INV-100", 'effects.exists(e, e.name == "git.push")')));
  await owner.ok.post(`/approvals/${held.approvalId}/approve`);
  expect(await agent.ok.get(`/actions/${held.id}`)).toMatchObject({
    decision: "deny",
    reasons: [{ rule: "INV-100" }, {}, {}],
  });
});

test("a script in the sandbox that breaks a rule about files violates its intent, and other rules do not", async () => {
  const { agent, enact, workspace } = await startGoverned();
  await enact(adding(LEDGER));
  await enact(adding(rule("INV-101", 'action.parameters.command.contains("shred")')));
  const run = async (script) => {
    writeFileSync(path.join(workspace, "build.js"), `require("fs").writeFileSync("${script}", "x")`);
    const intent = await agent.open("Fix the build");
    const { result } = await agent.act(intent, command("node build.js", { execute: true }));
    return [result.ok, (await agent.ok.get(`/intents/${intent.id}`)).status];
  };
  expect(await run("notes.txt")).toEqual([true, "executing"]);
  expect(await run("a.ledger")).toEqual([true, "violated"]);
});

describe("a held action that keeps being approved", () => {
  async function startApproving() {
    const remit = await startGoverned();
    const { agent, owner, manager, jobsDone } = remit;
    async function decide(text, verb = "approve") {
      const { approvalId } = await agent.act(await agent.open("Tidy up"), command(text));
      await owner.ok.post(`/approvals/${approvalId}/${verb}`);
      await jobsDone("suggest-grant");
      return approvalId;
    }
    return {
      ...remit,
      decide,
      suggestions: async () => (await manager.ok.get("/world-model/changes")).items,
    };
  }

  test("leads to the narrowest standing grant, with those approvals as its evidence", async () => {
    const { agent, decide, suggestions, changeOf, approve, reportOf, addAgent, addPerson } =
      await startApproving();
    const approvals = [];
    for (const branch of ["a", "b", "c", "d"]) approvals.push(await decide(`git push origin fix-${branch}`));
    await decide("git push origin main");
    expect(await suggestions()).toEqual([]);
    approvals.push(await decide("git push origin fix-e"));
    await decide("git push origin fix-f");
    const [suggestion, ...others] = await suggestions();
    expect([suggestion.source, suggestion.status, others]).toEqual(["suggestion", "pending", []]);
    const { items } = (await changeOf(suggestion)).reports.evidence;
    expect(items.map(({ details }) => details.document.split("/").at(-1)).sort()).toEqual(approvals);
    expect(
      (await reportOf(`/world-model/back-tests/${suggestion.backTestId}`)).counts.newly_allowed,
    ).toBeGreaterThanOrEqual(5);

    for (const outsider of [agent, await addPerson("engineer")]) {
      expect((await outsider.get(`/world-model/changes/${suggestion.id}`)).status).toBe(404);
      expect((await outsider.ok.get("/world-model/changes")).items).toEqual([]);
    }

    await approve(suggestion);
    const verdictOn = async (text, by = agent) => by.act(await by.open("Tidy up"), command(text));
    expect(rulesOf(await verdictOn("git push origin fix-z"))).toContain(suggestion.difference.added[0]);
    for (const rest of [
      "origin main",
      "--force origin fix-z",
      "",
      "origin HEAD",
      "origin $B",
      "--all",
      "--tags",
    ])
      expect((await verdictOn(`git push ${rest}`)).decision, rest).toBe("ask");
    expect((await verdictOn("npm publish")).decision).toBe("ask");
    expect((await verdictOn("git push origin fix-z", await addAgent())).decision).toBe("ask");
  });

  test("leads to none after one refusal, and not again once it is turned down", async () => {
    const { decide, suggestions, manager, rewrite } = await startApproving();
    await rewrite((yaml) => yaml.replace("after_approvals: 5", "after_approvals: 2"));
    for (const verb of ["reject", "approve", "approve"]) await decide("systemctl restart nginx", verb);
    for (const verb of ["approve", "approve"]) await decide("systemctl restart worker", verb);
    const [suggestion, ...earlier] = await suggestions();
    expect([suggestion.description, earlier.length]).toEqual([expect.stringContaining("worker"), 1]);
    await manager.ok.post(`/approvals/${suggestion.approvalId}/reject`);
    await decide("systemctl restart worker");
    expect(await suggestions()).toHaveLength(2);
  });
});
