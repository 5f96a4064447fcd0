import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AGENT_TOKEN, DESIGN, startA2aAgent, withArchitectAt } from "../support/a2a";
import { fileAction } from "../support/actions";
import { eventually } from "../support/eventually";
import { problem, startInstallation } from "../support/installation";
import { startService } from "../support/loopback-service";
import { startPlanning } from "../support/plans";
import { PROJECT_ROOT } from "../support/remit-process";

async function startExampleVerifier(env, command) {
  const child = spawn(
    process.execPath,
    ["--import", "tsx", path.join("examples", "a2a", "verifier.ts"), command],
    {
      cwd: PROJECT_ROOT,
      env: { ...env, AGENT_TOKEN, PORT: "0" },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  onTestFinished(() => void child.kill());
  const [url] = /http\S+/.exec((await once(child.stdout, "data"))[0]);
  return { kind: "a2a", url, token: AGENT_TOKEN };
}

test("on a real repository, agents over A2A fail verification once, and are then certified and sealed", async () => {
  const remit = await startPlanning();
  const { admin, workspace, put, read } = remit;
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: workspace,
      encoding: "utf8",
    });
  put("leap.js", "exports.isLeap = (year) => year % 4 === 0;\n");
  put(
    "test.js",
    `const { isLeap } = require("./leap.js");
    for (const [year, is] of [[2024, true], [1900, false], [2000, true]])
      if (isLeap(year) !== is) { console.log("wrong for " + year); process.exitCode = 1; }`,
  );
  git("init", "-q");
  git("add", ".");
  git("commit", "-qm", "Add leap years");

  const [architect, engineer, verifier] = await Promise.all(
    ["architect", "engineer", "verifier"].map((name) => remit.addAgent({ name })),
  );
  const designer = await startA2aAgent(({ brief }) => {
    const task = ["Leave out centuries.", ...brief.findings.map(({ text }) => text)].join(" ");
    return {
      data: { plan: { steps: [{ id: "fix", owns: ["leap.js"], task, check: "node --check leap.js" }] } },
    };
  });
  const coder = await startA2aAgent(async ({ handoff, brief }) => {
    const { result } = await engineer.act(
      { id: handoff.intentId },
      fileAction("read", "leap.js", undefined, { execute: true }),
    );
    const clause = brief.step.task.includes("wrong for 2000")
      ? " || year % 400 === 0;"
      : " && year % 100 !== 0;";
    return { data: { actions: [fileAction("write", "leap.js", result.output.replace(";", clause))] } };
  });
  const tester = await startExampleVerifier(
    { REMIT_URL: remit.url, REMIT_KEY: verifier.secret },
    "node test.js",
  );
  for (const [{ id }, settings] of [
    [architect, designer.settings],
    [engineer, coder.settings],
    [verifier, tester],
  ])
    await admin.ok.post(`/agents/${id}/endpoint`, settings);

  const roles = { architect: architect.id, engineer: engineer.id, verifier: verifier.id };
  const opening = { rawInput: "Fix the leap year bug", workspace, agentId: remit.agent.id, roles };
  const intent = await admin.ok.post("/intents", opening);
  const plans = await eventually(async () => {
    const work = await admin.ok.get(`/intents/${intent.id}/work`);
    expect(work.plans).toMatchObject([{ status: "failed", fault: "not_certified" }, { status: "sealed" }]);
    return work.plans;
  });

  expect(designer.heard[1].data.brief.findings).toMatchObject([
    { role: "verifier", text: expect.stringContaining("wrong for 2000") },
  ]);
  expect(read("leap.js")).toContain("year % 4 === 0 && year % 100 !== 0 || year % 400 === 0");
  expect(git("status", "--porcelain")).toBe(" M leap.js\n");
  const { statement, diffs } = await admin.ok.get(`/plans/${plans[1].id}/seal`);
  expect([statement.verdict, statement.certifiedBy, diffs]).toMatchObject([
    "certified",
    verifier.id,
    [{ path: "leap.js" }],
  ]);
  expect((await admin.ok.get(`/intents/${intent.id}`)).status).toBe("completed");
  await eventually(() =>
    expect(remit.sql(`SELECT "id" FROM "Handoff" WHERE "delivery" IS NOT NULL`)).toEqual([]),
  );
});

test("registering checks the card and the token, and keeps the token secret", async () => {
  const { admin, owner, agent, sql, eventCount } = await startInstallation();
  const at = `/agents/${agent.id}/endpoint`;
  const peer = await startA2aAgent(() => ({}));
  const serving = async (answer) => ({ url: (await startService(answer)).url });
  const before = eventCount();
  for (const [change, cause] of [
    [{ token: "another" }, "refused the token"],
    [{ token: undefined }, "asked for a token"],
    [{ token: "two\nlines" }, "plain ASCII"],
    [{ url: "file:///card.json" }, "http or https"],
    [{ url: "http://agent.invalid" }, "must use https"],
    [{ kind: "grpc" }, "a2a or model"],
    [await serving((response) => response.end("<html>")), "no agent card"],
    [await serving((response) => response.end(JSON.stringify(peer.card))), "another origin"],
    [
      await serving((response) => response.writeHead(307, { location: `${peer.url}/moved` }).end()),
      "status 307",
    ],
    [await serving((response) => response.end(Buffer.alloc(17 << 20))), "over 16777216 bytes"],
  ]) {
    const answer = await admin.post(at, { ...peer.settings, ...change });
    expect([answer.status, answer.body.detail]).toEqual([400, expect.stringContaining(cause)]);
  }
  expect([eventCount(), peer.seen.filter(({ url }) => url === "/moved")]).toEqual([before, []]);

  await admin.ok.post(at, {
    kind: "a2a",
    url: ` ${peer.url}/.well-known/agent-card.json `,
    token: `Bearer ${AGENT_TOKEN}\n`,
  });
  const view = await owner.ok.get(at);
  expect(view).toMatchObject({ kind: "a2a", target: `Scripted at ${peer.url}`, hasToken: true });
  expect(JSON.stringify([view, sql(`SELECT * FROM "Endpoint"`), sql(`SELECT * FROM "Event"`)])).not.toContain(
    AGENT_TOKEN,
  );
  expect(await admin.ok.post(`${at}/delete`)).toMatchObject({ kind: "none" });
  expect(await admin.post(`${at}/delete`)).toMatchObject(problem(404, "not_found"));
});

test("an agent of A2A 0.3 is told what is wrong with its answer, and may give it in text", async () => {
  const cycle = { plan: { steps: [{ ...DESIGN.plan.steps[0], needs: ["gone"] }] } };
  const answers = [
    { data: cycle },
    { text: `Use {braces}:\n\`\`\`json\n${JSON.stringify(DESIGN)}\n\`\`\`\n` },
  ];
  const peer = await startA2aAgent(() => answers.shift(), { legacy: true });
  const { closed } = await withArchitectAt(await startPlanning(), peer.settings);
  expect(await closed()).toMatchObject({ state: "answered", servedBy: `Scripted at ${peer.url}` });
  expect(peer.heard.map(({ data }) => data.problem)).toEqual([undefined, expect.stringContaining("gone")]);
});
