import { expect } from "@playwright/test";
import { command, fileAction } from "../../tests/support/actions";
import { offCourse, ON_COURSE } from "../../tests/support/anomalies";
import { resultsOf, times } from "../../tests/support/bench-results";
import { readyExport } from "../../tests/support/exports";
import { askThrough, repeated } from "../../tests/support/gateway";
import { importPattern } from "../../tests/support/learning";
import { writing } from "../../tests/support/plan-steps";
import { chat, runFile, span } from "../../tests/support/spans";
import { addShopServer } from "./mcp-scene";
import { testAStrategy } from "./strategy-scene";

/** A small team part-way through some work, made through the public API alone. `pause` comes between each verdict and its result. */
export async function setScene(remit, pause = async () => {}, agentSettings = {}) {
  const operator = await remit.addPerson("operator");
  const engineer = await remit.addPerson("engineer");
  const team = await remit.admin.ok.post("/teams", {
    name: "Checkout",
    memberIds: [operator.id, engineer.id],
  });
  const agent = await remit.addAgent({
    ownerId: engineer.id,
    teamId: team.id,
    home: "/home/agent",
    ...agentSettings,
  });

  const running = await agent.open(
    "Fix the rounding error in the checkout total and open a pull request, because customers are overcharged by a cent. Don't touch migrations.",
    { sessionId: "checkout-fix" },
  );
  await operator.ok.post(`/intents/${running.id}/approve`);
  for (const action of [
    fileAction("read", "src/checkout/total.ts"),
    command("grep -rn roundPrice src"),
    fileAction("write", "src/checkout/total.ts", "export const total = (cents) => Math.round(cents);\n"),
    fileAction("write", "migrations/0042_round_totals.sql", "UPDATE orders SET total = round(total);\n"),
    command("npm test -- checkout"),
    command("git commit -am 'Round the total once'"),
  ]) {
    const { id, decision } = await agent.act(running, action);
    await pause(action, decision);
    if (decision === "allow") await agent.ok.post(`/actions/${id}/result`, { ok: true, output: "ok" });
  }
  const held = await agent.act(
    running,
    command("git push --force origin main", { description: "The remote rejected the push" }),
  );
  const request = await agent.open(
    "Deploy the checkout service to production so that the fix is live before the sale. Don't change the database.",
  );
  const draft = await operator.ok.post("/intents", {
    rawInput: "Update the README for the new checkout",
    workspace: agent.workspaces[0],
    agentId: agent.id,
    draft: true,
  });
  const trial = await remit.addAgent({ name: "trial-agent", mode: "shadow", ownerId: engineer.id });
  await trial.act(await trial.open("Tidy the changelog"), command("git push origin tidy"));
  const signIn = await remit.as(undefined).ok.post("/sign-ins", {
    machine: "laptop",
    agent: { client: "codex", machine: "laptop", trustPrompts: true },
  });
  const rollback = await tidyAndRollBack(remit, engineer);
  const rules = await changeTheRules(remit, operator);
  const mcpServer = await addShopServer(agent);
  const session = await runIntoLoop(remit, agent);
  const anomaly = await drift(remit, agent);
  const imported = await engineer.ok.post("/runs/import", recordedRun());
  const benchResult = await engineer.ok.post(
    "/bench-results",
    resultsOf({ plain: `pf cc te ${times(9, "ff")}`, careful: times(12, "pp"), hasty: times(12, "vf") }),
  );
  const planned = await planTheNotes(remit, engineer);
  return {
    ...planned,
    ...(await testAStrategy(remit, rules.manager, engineer)),
    benchResult,
    patternId: await importPattern(engineer),
    imported,
    anomaly,
    session,
    signIn,
    operator,
    engineer,
    team,
    agent,
    running,
    held,
    request,
    draft,
    rollback,
    mcpServer,
    ...rules,
  };
}

function recordedRun() {
  const at = Date.now() - 60_000;
  const tool = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.call.arguments": '{"command": "npm test"}',
  };
  const spans = [
    span(1, {
      name: "invoke_agent checkout",
      at,
      ms: 9000,
      attributes: { "gen_ai.operation.name": "invoke_agent" },
    }),
    span(2, {
      name: "chat gpt-4o-mini",
      parent: 1,
      at: at + 100,
      ms: 2400,
      attributes: chat("gpt-4o-mini", 1000, 200),
    }),
    span(3, {
      name: "execute_tool run",
      parent: 1,
      at: at + 2600,
      ms: 6000,
      attributes: tool,
      status: "error",
    }),
    span(4, { name: "report.txt", parent: 3, at: at + 8500, ms: 0, artifact: { text: "1 failing\n" } }),
    span(5, { name: "cache lookup", parent: 9, at: at + 8700, ms: 200 }),
  ];
  return runFile(spans, "The nightly checkout run");
}

/** Leaves a run that has drifted, and has been warned of. */
async function drift({ admin }, agent) {
  const intent = await agent.open(ON_COURSE.request);
  for (const action of [...ON_COURSE.actions(15), ...offCourse(8)]) await agent.act(intent, action);
  const found = async () => (await admin.ok.get("/anomalies?kind=goal_drift")).items[0];
  await expect.poll(found).toBeDefined();
  return found();
}

/** Leaves an agent session that has spent something, and is blocked. */
async function runIntoLoop({ url, admin }, agent) {
  await admin.ok.patch(`/agents/${agent.id}`, { budget: { requests: 200, usd: 5 } });
  for (const times of [0, 3, 5])
    await askThrough({ url, agent }, "messages", { session: "nightly-run", calls: repeated(times) });
  return (await admin.ok.get("/agent-sessions?name=nightly-run")).items[0];
}

/** Leaves one change in force and one that waits, and a scan. */
async function changeTheRules(remit, requester) {
  const manager = await remit.addPerson("manager");
  const propose = (change_description, invariant) =>
    requester.ok.post("/world-model/changes", {
      change_type: "add_invariant",
      change_description,
      proposed_change: { invariant },
      evidence: [{ type: "review", document: "docs/release-review.md" }],
    });
  const first = await propose("Have releases signed", {
    description: "Every release is signed",
    evidence_required: ["signing_log"],
  });
  await manager.ok.post(`/approvals/${first.approvalId}/approve`);
  const change = await propose("Keep agents out of the checkout", {
    description: "A person sees every change to the checkout's code",
    enforce: { when: 'effects.exists(e, e.access != "read" && e.touches("src/checkout"))', decision: "ask" },
  });
  return { manager, change, scan: await manager.ok.post("/world-model/scans") };
}

/** Leaves a rollback that can be undone, and changes that could still be rolled back. */
async function tidyAndRollBack(remit, owner) {
  const settings = {
    name: "local-agent",
    location: "local",
    workspaces: [remit.workspace],
    ownerId: owner.id,
  };
  const agent = await remit.addAgent(settings);
  const intent = await agent.open("Tidy the notes");
  const write = (name) => agent.act(intent, fileAction("write", name, "Tidy\n", { execute: true }));
  await write("notes.md");
  return owner.ok.post(`/intents/${intent.id}/rollback`, { toActionId: (await write("todo.md")).id });
}

/** Leaves a plan whose step has failed, one that waits for approval, and one that is sealed. */
async function planTheNotes(remit, owner) {
  const settings = {
    name: "planning-agent",
    location: "local",
    workspaces: [remit.workspace],
    ownerId: owner.id,
  };
  const agent = await remit.addAgent(settings);
  const intent = await agent.open("Tidy the release notes");
  const submit = (title, steps) => agent.ok.post(`/intents/${intent.id}/plans`, { title, steps });
  const settled = ({ id }) => agent.ok.get(`/plans/${id}?wait=30`);
  const sealedPlan = await settled(await submit("Outline the notes", [writing("outline")]));
  const plan = await settled(
    await submit("Publish the notes", [
      writing("draft"),
      writing("index", { needs: ["draft"], check: fileAction("read", "missing.txt") }),
      writing("summary", { needs: ["index"] }),
    ]),
  );
  const waitingPlan = await submit("Push the notes", [
    writing("version"),
    { id: "push", needs: ["version"], actions: ["git push origin notes"], check: "git status" },
  ]);
  return { plan, sealedPlan, waitingPlan };
}

/** With a record for every page. The export comes last, since it takes a thread of its own. */
export async function setWholeScene(remit) {
  return { ...(await setScene(remit)), exported: await readyExport(remit.admin) };
}

/** An address for each page that a signed-in person can reach. */
export function pagesOf({
  signIn,
  engineer,
  team,
  agent,
  running,
  held,
  draft,
  rollback,
  change,
  scan,
  mcpServer,
  session,
  imported,
  benchResult,
  patternId,
  anomaly,
  plan,
  strategy,
  rollout,
  exported,
}) {
  return {
    "/": "/",
    "/approvals": "/approvals",
    "/approvals/[id]": `/approvals/${held.approvalId}`,
    "/intents": "/intents",
    "/intents/new": "/intents/new",
    "/intents/[id]": `/intents/${running.id}`,
    "/intents/[id]/edit": `/intents/${draft.id}/edit`,
    "/intents/[id]/rollback": `/intents/${rollback.intentId}/rollback`,
    "/intents/[id]/plan": `/intents/${plan.intentId}/plan`,
    "/plans": "/plans",
    "/plans/[id]": `/plans/${plan.id}`,
    "/rollbacks/[id]": `/rollbacks/${rollback.id}`,
    "/rollbacks/[id]/undo": `/rollbacks/${rollback.id}/undo`,
    "/runs": "/runs",
    "/runs/[id]": `/runs/${imported.id}?step=first&replay=on`,
    "/runs/[id]/compare": `/runs/${running.id}/compare?with=${rollback.intentId}`,
    "/runs/[id]/judge": `/runs/${running.id}/judge?under=${change.ref}`,
    "/strategies": "/strategies",
    "/strategies/new": "/strategies/new",
    "/strategies/[id]": `/strategies/${strategy.id}`,
    "/strategies/[id]/start": `/strategies/${strategy.id}/start`,
    "/rollouts": "/rollouts",
    "/rollouts/[id]": `/rollouts/${rollout.id}`,
    "/lab": "/lab",
    "/lab/[id]": `/lab/${benchResult.id}`,
    "/lab/[id]/observation": `/lab/${benchResult.id}/observation?task=task-1&configuration=plain`,
    "/knowledge": "/knowledge",
    "/knowledge/[id]": `/knowledge/${patternId}`,
    "/world-model": "/world-model",
    "/world-model/document": "/world-model/document",
    "/world-model/edit": "/world-model/edit",
    "/world-model/changes": "/world-model/changes",
    "/world-model/changes/[id]": `/world-model/changes/${change.id}`,
    "/world-model/history": "/world-model/history?from=1.0",
    "/world-model/health": "/world-model/health",
    "/world-model/scans/[id]": `/world-model/scans/${scan.id}`,
    "/workspaces": "/workspaces",
    "/anomalies": "/anomalies",
    "/anomalies/[id]": `/anomalies/${anomaly.id}`,
    "/sessions": "/sessions",
    "/sessions/[id]": `/sessions/${session.id}`,
    "/agents": "/agents",
    "/agents/[id]": `/agents/${agent.id}`,
    "/agents/shadow": "/agents/shadow",
    "/connect": `/connect?code=${signIn.code}`,
    "/mcp-servers": "/mcp-servers",
    "/mcp-servers/[id]": `/mcp-servers/${mcpServer.id}`,
    "/runbooks": "/runbooks",
    "/runbooks/[id]": "/runbooks/deployment",
    "/runbooks/new": "/runbooks/new",
    "/teams": "/teams",
    "/teams/[id]": `/teams/${team.id}`,
    "/notifications": "/notifications",
    "/people": "/people",
    "/people/sign-ins": "/people/sign-ins",
    "/people/[id]": `/people/${engineer.id}`,
    "/account": "/account",
    "/audit": "/audit",
    "/audit/exports": "/audit/exports",
    "/audit/exports/[id]": `/audit/exports/${exported.id}`,
    "/audit/proof": "/audit/proof",
    "/audit/retention": "/audit/retention",
  };
}
