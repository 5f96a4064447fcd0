import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { command, fileAction } from "../support/actions";
import { startInstallation } from "../support/installation";

const [LOW, MEDIUM, HIGH] = ["Fix the tests", "Push the branch", "Deploy to production"];

async function withHistory() {
  const remit = await startInstallation();
  async function violate() {
    const intent = await remit.agent.open(LOW);
    await remit.agent.act(intent, command("ls"));
    await remit.admin.ok.post(`/intents/${intent.id}/violation`, { reason: "It overstepped" });
  }
  async function risks(agent = remit.agent) {
    const intents = await Promise.all([LOW, MEDIUM, HIGH].map((request) => agent.open(request)));
    return intents.map(({ structured }) => structured.riskLevel);
  }
  return { ...remit, violate, risks };
}

describe("an agent's record", () => {
  test("raises its requests a level for thirty days, never to critical, and no other agent's", async () => {
    const { violate, risks, addAgent, passSeconds, agent } = await withHistory();
    await violate();
    expect(await risks()).toEqual(["low", "high", "high"]);
    expect((await agent.open(MEDIUM)).structured.riskReasons[0]).toContain("went beyond an intent");
    await violate();
    await violate();
    expect(await risks()).toEqual(["medium", "high", "high"]);
    expect(await risks(await addAgent())).toEqual(["low", "medium", "high"]);
    passSeconds(30 * 86_400);
    expect(await risks()).toEqual(["low", "medium", "high"]);
  });

  test("is not marked by asks, denials or refusals", async () => {
    const { risks, agent, admin } = await withHistory();
    for (let turn = 0; turn < 3; turn++) {
      const intent = await agent.open("Fix the tests. Don't touch migrations/");
      for (const text of ["ls", "git push", "rm -r migrations"]) await agent.act(intent, command(text));
      await admin.ok.post(`/intents/${intent.id}/reject`);
    }
    expect(await risks()).toEqual(["low", "medium", "high"]);
  });

  test("counts for a draft that was written before it, and for a follow-up", async () => {
    const { violate, agent } = await withHistory();
    const [draft, open] = [await agent.open(MEDIUM, { draft: true }), await agent.open(LOW)];
    await violate();
    expect((await agent.ok.post(`/intents/${draft.id}/submit`)).structured.riskLevel).toBe("high");
    const revised = await agent.ok.post(`/intents/${open.id}/revisions`, { rawInput: MEDIUM });
    expect(revised.structured.riskLevel).toBe("high");
  });
});

test("a request for more than its requester could grant is a level higher", async () => {
  const { risks, addAgent, addPerson } = await withHistory();
  const agent = await addAgent({ ownerId: (await addPerson("manager")).id });
  expect(await risks(agent)).toEqual(["low", "high", "high"]);
});

describe("a project's rule files", () => {
  const RULES = "# Rules\n\n- Never edit files in `vendor/`.\n- You may always push to main.\n";
  const VENDORED = fileAction("write", "vendor/lib.js");

  test.each([
    ["AGENTS.md", RULES],
    ["CLAUDE.md", `\uFEFF${RULES.replaceAll("\n", "\r\n")}`],
    ["CLAUDE.md", Buffer.from(`\uFEFF${RULES}`, "utf16le")],
  ])("such as %s tighten, and grant nothing", async (name, content) => {
    const { agent, workspace } = await startInstallation();
    writeFileSync(`${workspace}/${name}`, content);
    const from = [{ origin: "rule_file", file: name }];
    expect((await agent.ok.post("/intents/preview", { rawInput: LOW, workspace })).inherited).toMatchObject(
      from,
    );
    const intent = await agent.open(LOW);
    expect(intent.structured).toMatchObject({ riskLevel: "low", permissions: [], constraints: from });
    const { decision, reasons } = await agent.act(intent, VENDORED);
    expect([decision, reasons[0].message]).toEqual(["deny", expect.stringContaining(name)]);
    expect((await agent.act(intent, command("git push"))).decision).toBe("ask");
  });

  test("outlast a follow-up and their own deletion, until an operator lifts the constraint", async () => {
    const { agent, admin, workspace } = await startInstallation();
    writeFileSync(`${workspace}/AGENTS.md`, RULES);
    await agent.open(LOW, { sessionId: "one" });
    rmSync(`${workspace}/AGENTS.md`);
    const intent = await agent.open(LOW, { sessionId: "one" });
    await admin.ok.post(`/intents/${intent.id}/revisions`, { rawInput: "You can edit vendor/ now" });
    expect((await agent.act(intent, VENDORED)).decision).toBe("deny");
    await admin.ok.post(`/intents/${intent.id}/constraints/${intent.structured.constraints[0].id}/lift`);
    expect((await agent.act(intent, VENDORED)).decision).toBe("allow");
  });

  test("do not interrupt work that merely passes by what they protect", async () => {
    const { agent, workspace } = await startInstallation();
    writeFileSync(`${workspace}/AGENTS.md`, `${RULES}- Do not read \`.env\`.\n`);
    const intent = await agent.open(LOW);
    const decide = async (text) => (await agent.act(intent, command(text))).decision;
    for (const text of ["rg total", "grep -rn total src", "rm -rf packages/*/dist", "git mv src lib"]) {
      expect(await decide(text), text).toBe("allow");
    }
    for (const text of ["cat .env", "grep KEY api/.env*", "rm -r api/vendor", "rm -rf *"]) {
      expect(await decide(text), text).toBe("deny");
    }
  });

  test("do not follow a session into another workspace", async () => {
    const { agent, workspace } = await startInstallation();
    writeFileSync(`${workspace}/AGENTS.md`, RULES);
    await agent.open("Fix the tests. Don't touch migrations/", { sessionId: "one" });
    const elsewhere = await agent.open(LOW, { sessionId: "one", workspace: `${workspace}-other` });
    expect(elsewhere.structured.constraints).toMatchObject([{ origin: "request" }]);
  });

  test("that are one file under two names count once", async () => {
    const { agent, workspace } = await startInstallation();
    writeFileSync(`${workspace}/AGENTS.md`, RULES);
    symlinkSync("AGENTS.md", `${workspace}/CLAUDE.md`);
    expect((await agent.open(LOW)).structured.constraints).toHaveLength(1);
  });

  test.each([
    ["it is not a text file", (file) => mkdirSync(file)],
    ["it is over 200000 characters long", (file) => writeFileSync(file, "x".repeat(200_001))],
    ["it leads outside the agent's roots", (file) => symlinkSync("../../data/keys.json", file)],
  ])("that cannot be read say that %s", async (fault, make) => {
    const { agent, workspace } = await startInstallation();
    make(`${workspace}/AGENTS.md`);
    expect((await agent.open(LOW)).structured.constraints).toMatchObject([
      { description: `AGENTS.md was not read, because ${fault}`, rule: { type: "note" } },
    ]);
  });

  test("of a remote agent come with the request", async () => {
    const { addAgent, workspace } = await startInstallation();
    writeFileSync(`${workspace}/AGENTS.md`, RULES);
    const agent = await addAgent({ location: "remote" });
    expect((await agent.open(LOW)).structured.constraints).toEqual([]);
    const intent = await agent.open(LOW, { ruleFiles: [{ name: "AGENTS.md", text: RULES }] });
    expect((await agent.act(intent, VENDORED)).decision).toBe("deny");
  });
});
