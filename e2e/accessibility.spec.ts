import AxeBuilder from "@axe-core/playwright";
import { visit } from "./support/remit";
import { pagesOf, setScene, setWholeScene } from "./support/scene";
import { button, card, expect, field, heading, steps, test } from "./support/test";

const DESKTOP = { width: 1280, height: 900 };
const PHONE = { width: 390, height: 844 };

/** Looks at the page as it stands: light on a desktop, then dark on a phone. */
async function inspect(page, name, within = "html") {
  for (const [colorScheme, viewport] of [
    ["dark", PHONE],
    ["light", DESKTOP],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize(viewport);
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .include(within)
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const found = serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`),
    );
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
    expect.soft(await page.evaluate(overflowing), `${name} at ${viewport.width} px`).toEqual([]);
  }
}

/** Cards clip what overflows them, so the page's own width would not tell. */
function overflowing() {
  return [...document.querySelectorAll("html, section, article, [role=dialog]")]
    .filter((box) => box.scrollWidth > box.clientWidth || box.getBoundingClientRect().right > innerWidth)
    .map((box) => box.outerHTML.slice(0, 200));
}

async function inspectPages({ remit, open }, wanted) {
  const scene = await setWholeScene(remit);
  const page = await open(remit.admin);
  const more = {
    request: `/approvals/${scene.request.approvalId}`,
    "rule change": `/approvals/${scene.change.approvalId}`,
    "stepping through": `/intents/${scene.rollback.intentId}?step=last&replay=on`,
    "plan approval": `/approvals/${scene.waitingPlan.approvalId}`,
    "sealed plan": `/plans/${scene.sealedPlan.id}`,
    "intent with plans": `/intents/${scene.plan.intentId}`,
    "intent with a strategy": `/intents/${scene.ended.id}`,
    "closed approvals": "/approvals?status=approved",
    "all approvals": "/approvals?status=all",
    "not found": "/intents/INT-0",
  };
  for (const [name, address] of Object.entries({ ...pagesOf(scene), ...more })) {
    if (!wanted(name)) continue;
    await visit(page, address);
    if (name === "/intents/[id]") {
      await steps(page).filter({ hasText: "Denied" }).getByRole("button").click();
      await expect(page.locator(".recharts-surface")).toBeVisible();
    } else if (name === "stepping through") {
      await expect(page.getByText("Files, since the run began")).toBeVisible();
    } else if (name === "/runs/[id]") {
      await expect(page.getByText("An imported file says so")).toBeVisible();
    } else if (name === "/intents/new") {
      await field(page, "Request").fill("Deploy to production. Don't touch migrations.");
      await expect(card(page, "How Remit reads it")).toContainText("High risk");
    } else if (name === "/intents/[id]/edit") {
      await button(page, "Correct").click();
    } else if (name === "/plans/[id]") {
      await expect(page.getByRole("list", { name: "Records" })).toBeVisible();
    } else if (name === "sealed plan") {
      await expect(card(page, "Seal")).toContainText("outline.txt");
    } else if (name === "/intents/[id]/plan") {
      await expect(card(page, "Steps")).toBeVisible();
    } else if (name === "/rollouts/[id]") {
      await expect(page.locator(".recharts-surface")).toHaveCount(2);
    } else if (name === "/audit") {
      await button(page, "Verify").click();
      await expect(page.getByText("The log is intact")).toBeVisible();
    }
    await inspect(page, name);
  }
}

const isOfPlans = (name) => name.includes("plan");
const isOfTheLab = (name) => name.startsWith("/lab");
const isOfStrategies = (name) => /strateg|rollout/.test(name);
const isOfTheModel = (name) => name.startsWith("/world-model") || name === "rule change";

test("the world model's pages are accessible, and fit a phone", ({ remit, open }) =>
  inspectPages({ remit, open }, isOfTheModel));

test("the pages of plans are accessible, and fit a phone", ({ remit, open }) =>
  inspectPages({ remit, open }, isOfPlans));

test("the lab's pages are accessible, and fit a phone", ({ remit, open }) =>
  inspectPages({ remit, open }, isOfTheLab));

test("the pages of strategies are accessible, and fit a phone", ({ remit, open }) =>
  inspectPages({ remit, open }, isOfStrategies));

test("every other page is accessible, and fits a phone", ({ remit, open }) => {
  test.slow();
  return inspectPages(
    { remit, open },
    (name) => !isOfTheModel(name) && !isOfPlans(name) && !isOfTheLab(name) && !isOfStrategies(name),
  );
});

test("dialogs are accessible, and give the focus back", async ({ remit, open }) => {
  const scene = await setScene(remit);
  const page = await open(remit.admin);
  for (const [address, triggers] of [
    [`/approvals/${scene.request.approvalId}`, ["Narrow first…", "Refuse…"]],
    [`/intents/${scene.running.id}`, ["Follow up", "Reject…"]],
    [`/plans/${scene.plan.id}`, ["Retry…", "Skip…"]],
    [`/plans/${scene.waitingPlan.id}`, ["Cancel plan…"]],
    [`/intents/${scene.rollback.intentId}`, ["Name roles…"]],
    ["/world-model/edit", ["Protect files…", "Add an exception…"]],
    [`/anomalies/${scene.anomaly.id}`, ["False alarm…"]],
    [`/rollouts/${scene.rollout.id}`, ["Adopt on judgement…", "End rollout…"]],
    ["/sessions", ["Lift block…"]],
    [`/sessions/${scene.session.id}`, ["Raise budget…"]],
    ["/runs", ["Import…"]],
    ["/audit/proof", ["Add destination", "Add stream", "Replace key…"]],
    ["/knowledge", ["Import…"]],
    [`/knowledge/${scene.patternId}`, ["Validate…", "Reword…"]],
    ["/agents", ["Register agent"]],
    ["/people", ["Add person"]],
    ["/people/sign-ins", []],
    ["/mcp-servers", ["Register a server"]],
  ]) {
    await visit(page, address);
    for (const trigger of triggers) {
      await button(page, trigger).press("Enter");
      await expect(page.getByRole("dialog")).toBeVisible();
      await inspect(page, trigger);
      await page.keyboard.press("Escape");
      await expect(button(page, trigger)).toBeFocused();
    }
  }

  await visit(page, `/agents/${scene.agent.id}`);
  await button(page, "New key").click();
  await button(page, "Create key").click();
  await expect(button(page, "Done")).toBeFocused();
  await inspect(page, "a new key");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^Account menu/ }).click();
  await inspect(page, "the account menu", "[role=menu]");
});

test("the pages before signing in, and the empty ones, are accessible", async ({ remit, open }) => {
  const manager = await remit.addPerson("manager");
  const stranger = await open(null);
  for (const address of ["/sign-in", manager.invitationUrl, "/setup?token=used"]) {
    await visit(stranger, address);
    await inspect(stranger, address);
  }
  await inspect(await open(remit.admin, "/"), "the first overview");
  const refused = await open(manager, "/audit");
  await expect(heading(refused)).toHaveText("Not permitted");
  await inspect(refused, "not permitted");
});

test.describe("on a first start", () => {
  test.use({ firstStart: true });

  test("the set-up page is accessible", async ({ remit, open }) => {
    await inspect(await open(null, remit.setupUrl), "/setup");
  });
});
