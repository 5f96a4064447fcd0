import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileAction } from "../tests/support/actions";
import { untilThereIs, writing } from "../tests/support/plan-steps";
import { currentStage, expectSteps, graph, node, planStatus } from "./support/plans";
import { visit } from "./support/remit";
import { block, button, card, confirm, expect, field, test } from "./support/test";

const addLocal = (remit, name) => remit.addAgent({ name, location: "local", workspaces: [remit.workspace] });

async function setPolicy(remit, from, to) {
  const { yaml } = await remit.admin.ok.get("/world-model");
  writeFileSync(remit.modelFile, yaml.replace(from, to));
  const waiting = async () => (await remit.admin.ok.get("/world-model/changes")).items[0]?.approvalId;
  await expect.poll(waiting).toBeDefined();
  await remit.admin.ok.post(`/approvals/${await waiting()}/approve`, { reason: "For this work" });
  await expect.poll(async () => (await remit.admin.ok.get("/world-model/sync")).file.state).toBe("in_force");
}

test.use({ watchesFile: true });

async function addCast(remit) {
  const cast = {};
  for (const name of ["ada", "eli", "vera"]) {
    const agent = await addLocal(remit, name);
    async function reply(verb, body) {
      const { items } = await agent.ok.get("/handoffs?wait=30");
      await agent.ok.post(`/handoffs/${items[0].id}/${verb}`, body);
    }
    cast[name] = {
      ...agent,
      answer: (body) => reply("answer", body),
      decline: (reason) => reply("decline", { reason }),
    };
  }
  return cast;
}

async function chooseRoles(scope, names) {
  for (const [role, label] of Object.entries(names)) await field(scope, role).selectOption({ label });
}

const TASK = { id: "greet", task: "Write the greeting", owns: ["greeting.txt"], check: "cat greeting.txt" };

test("roles take work through two rounds, and a person sees to its holds", async ({ remit, open }) => {
  await setPolicy(remit, "max_rounds: 3", "max_rounds: 1");
  const { ada, eli, vera } = await addCast(remit);
  const page = await open(await remit.addPerson("operator"), `/intents/new?agentId=${eli.id}`);
  async function playRound(text) {
    await ada.answer({ plan: { title: "Greet people", steps: [TASK] } });
    await eli.answer({ actions: [fileAction("write", "greeting.txt", text)] });
  }

  await field(page, "Request").fill("Tidy up the code");
  await expect(page.getByText("At this risk, Remit suggests one agent.")).toBeVisible();
  await field(page, "Have different agents design, make and verify it").check();
  await chooseRoles(page, { Architect: "ada", Engineer: "eli", Verifier: "eli" });
  await button(page, "Submit request").click();
  await expect(page.getByRole("main").getByRole("alert")).toContainText("a different agent for each role");
  await chooseRoles(page, { Verifier: "vera" });
  await button(page, "Submit request").click();
  await expect(currentStage(page)).toHaveText("REASON");
  await expect(card(page, "Work")).toContainText("Verifier: vera");
  const intentAddress = page.url();

  await playRound("Helo\n");
  await expect(currentStage(page)).toHaveText("VERIFY");
  await vera.answer({ passed: false, findings: ["“Helo” is misspelt."] });
  await expect(page.getByText("The plan “Greet people” needs a person")).toBeVisible();
  await expect(block(page, "Steps")).toContainText("ada asked to propose a plan.");

  await visit(page, "/");
  await card(page, "Plans held for a person").getByRole("link", { name: "Greet people" }).click();
  await expect(card(page, "Findings")).toContainText("“Helo” is misspelt.");
  await expect(node(page, "greet")).toContainText("eli owns greeting.txt");
  await confirm(page, "Grant one more round…", "Send it back to the architect");
  await page.getByRole("link", { name: "Go to round 2" }).click();
  await expect(planStatus(page)).toHaveText("Being designed");

  await playRound("Hello\n");
  await vera.decline("I cannot run the tests");
  await confirm(page, "Ask the verifier again…", "Ask again");
  await vera.decline("I still cannot");
  await expect(card(page, "Handoffs")).toContainText("I still cannot");
  await confirm(page, "Certify the work yourself…", "Certify the work", { Reason: "I read it" });
  await expect(planStatus(page)).toHaveText("Sealed");
  await expect(card(page, "Impact")).toContainText("Operator certified the work, in the verifier’s place.");

  await card(page, "Seal")
    .getByRole("button", { name: /greeting\.txt/ })
    .click();
  await expect(page.getByRole("table", { name: "Lines of greeting.txt" })).toContainText("Hello");
  const downloading = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the seal" }).click();
  const seal = JSON.parse(readFileSync(await (await downloading).path(), "utf8"));
  expect(seal.statement.verdict).toBe("certified");

  await visit(page, intentAddress);
  await expect(currentStage(page)).toHaveText("REFLECT");
  await expect(page.getByText("Certified", { exact: true })).toBeVisible();
  await expect(card(page, "Work")).toContainText("1 of 2 plans ended sealed.");
});

test("a person passes a design in the architect's place, and sees which model certified the work", async ({
  remit,
  open,
}) => {
  const choices = [{ message: { role: "assistant", content: '{"passed": true}' }, finish_reason: "stop" }];
  const models = createServer((request, response) =>
    request.url.startsWith("/local/")
      ? response.end(JSON.stringify({ choices }))
      : response.writeHead(500).end(),
  );
  await once(models.listen(0, "127.0.0.1").unref(), "listening");
  const url = `http://127.0.0.1:${models.address().port}`;
  const { ada, eli, vera } = await addCast(remit);
  const fallback = { model: "small", url: `${url}/local` };
  await remit.admin.ok.post(`/agents/${vera.id}/endpoint`, {
    kind: "model",
    provider: "openai",
    model: "large",
    url,
    fallback,
  });
  const roles = { architect: ada.id, engineer: eli.id, verifier: vera.id };
  const opening = { rawInput: "Tidy up the code", workspace: remit.workspace, agentId: eli.id, roles };
  const intent = await remit.admin.ok.post("/intents", opening);
  const plan = await eli.ok.post(`/intents/${intent.id}/plans`, { steps: [writing("notes")] });
  await ada.decline("Not my field");

  const page = await open(remit.admin, `/plans/${plan.id}`);
  await confirm(page, "Pass the design yourself…", "Pass the design", { Reason: "It is small" });
  await expect(planStatus(page)).toHaveText("Sealed");
  await expect(card(page, "Handoffs")).toContainText(`large at ${url} answered with status 500.`);
  await expect(card(page, "Handoffs")).toContainText(`small at ${url}`);
});

test("roles that the world model requires are named on the intent's page", async ({ remit, open }) => {
  await setPolicy(remit, "require_roles: []", "require_roles: [low]");
  const { eli } = await addCast(remit);
  const page = await open(remit.admin, `/intents/${(await eli.open("Tidy up the code")).id}`);
  await expect(card(page, "Work")).toContainText("requires an architect, an engineer and a verifier");
  await button(page, "Name roles…").click();
  await chooseRoles(page.getByRole("dialog"), { Architect: "ada", Engineer: "eli", Verifier: "vera" });
  await button(page, "Name them and ask for a plan").click();
  await expect(currentStage(page)).toHaveText("REASON");
});

test("a held step is easy to find, and a waiting one says for whom", async ({ remit, open }) => {
  async function submit(title, steps) {
    const agent = await addLocal(remit, `${title} agent`);
    return agent.ok.post(`/intents/${(await agent.open("Tidy up the code")).id}/plans`, { title, steps });
  }
  const slow = {
    id: "slow",
    owns: ["notes.txt"],
    actions: [`touch begun; ${untilThereIs("go")}`],
    check: "true",
  };
  const first = await submit("First", [slow]);
  const page = await open(remit.admin, `/plans/${first.id}?step=slow`);
  await expect(block(page, "What ran")).toContainText("Running");
  await remit.admin.ok.post(`/intents/${first.intentId}/halt`, { reason: "Wait" });
  await expectSteps(page, { slow: "Held" });
  await expect(card(page, "Chosen step")).toContainText("An ambiguous failure");

  const second = await submit("Second", [writing("notes")]);
  await visit(page, "/plans");
  await expect(card(page, "Waiting for a person").getByRole("link")).toHaveText(["First"]);
  await field(page, "Intent").fill(second.intentRef);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Plans" }).getByRole("link")).toHaveText(["Second"]);
  await visit(page, `/plans/${second.id}?step=notes`);
  await expectSteps(page, { notes: "Waiting" });
  await page.getByRole("link", { name: "See who holds it" }).click();
  await expect(page).toHaveURL(`/plans/${first.id}`);
});

test("a plan of a thousand steps can be read whole, and any step found", async ({ remit, open }) => {
  const agent = await addLocal(remit, "shop-agent");
  const intent = await agent.open("Tidy up the code");
  const steps = Array.from({ length: 1000 }, (_none, n) =>
    writing(`s${n}`, { needs: n ? [`s${n - 1}`] : [] }),
  );
  const push = { id: "push", needs: ["s999"], actions: "git push origin main", check: "true" };
  const plan = await agent.ok.post(`/intents/${intent.id}/plans`, { steps: [...steps, push] });
  const page = await open(remit.admin, `/plans/${plan.id}?view=graph&step=s900`);
  await expect(node(page, "s900")).toBeInViewport();
  await expect(node(page, "s901")).toBeInViewport();
  expect(await graph(page).getByRole("button").count()).toBeLessThan(20);
  await field(page, "Find a step").fill("s777");
  await page.getByRole("list", { name: "List of the steps" }).getByRole("button").click();
  await expect(block(page, "Content")).toHaveText("s777");

  await visit(page, `/approvals/${plan.approvalId}`);
  await expect(page.locator("pre[aria-label=Content]")).toHaveCount(1000);
});
