import { destinationsFor } from "../components/finder/destinations";
import { command } from "../tests/support/actions";
import { adding } from "../tests/support/change-requests";
import { expectAccessible, press } from "./support/keys";
import { button, expect, heading, test } from "./support/test";

const box = (page) => page.getByRole("combobox", { name: "Find a record or a page" });
const options = (page) => page.getByRole("dialog").getByRole("option");
const status = (page) => page.getByRole("dialog").getByRole("status");

test("the keyboard finds a record by its words, its ref or its address", async ({ remit, open }) => {
  const agent = await remit.addAgent();
  const intent = await agent.open("Fix the rounding error");
  const held = await agent.act(intent, command("git push origin rounding # <b>now</b>"));
  const page = await open(await remit.addPerson("operator"), "/agents");

  await press(page, "Control+k");
  await expectAccessible(page);
  await page.keyboard.type("rounding");
  await expect(options(page)).toHaveText([
    /rounding error.*Intent/,
    /git push.*Approval/,
    /git push.*<b>now<\/b>.*Action/,
  ]);
  await press(page, "ArrowUp", "ArrowDown", "ArrowDown");
  await expect(box(page)).toHaveAttribute(
    "aria-activedescendant",
    await options(page).nth(1).getAttribute("id"),
  );
  await expectAccessible(page);
  await press(page, "Enter");
  await expect(page).toHaveURL(`/approvals/${held.approvalId}`);

  for (const [text, address] of [
    [intent.ref.toLowerCase(), `/intents/${intent.id}`],
    [`${remit.url}/agents/${agent.id}`, `/agents/${agent.id}`],
  ]) {
    await press(page, "Meta+k");
    await box(page).fill(text);
    await expect(status(page)).toHaveText("1 result.");
    await press(page, "Enter");
    await expect(page).toHaveURL(address);
  }
  await expect(heading(page)).toHaveText("shop-agent");
  const link = page.getByRole("main").getByRole("link").first();
  await link.focus();
  await press(page, "Control+k", "Escape");
  await expect(link).toBeFocused();
});

test("a snapshot's ref leads to its version, and on to the rules as they then stood", async ({
  remit,
  open,
}) => {
  const [operator, manager] = [await remit.addPerson("operator"), await remit.addPerson("manager")];
  const rule = { id: "INV-100", description: "Releases are signed" };
  const { approvalId } = await operator.ok.post("/world-model/changes", adding(rule));
  await manager.ok.post(`/approvals/${approvalId}/approve`);
  const [snapshot] = (await operator.ok.get("/world-model/snapshots")).items;
  const page = await open(operator, "/agents");
  const main = page.getByRole("main");

  await press(page, "Control+k");
  await box(page).fill(snapshot.id);
  await expect(status(page)).toHaveText("1 result.");
  await press(page, "Enter");
  await expect(main.getByText(snapshot.yamlHash)).toBeVisible();
  await expectAccessible(page);
  await main.getByRole("link", { name: "Read version" }).click();
  await expect(main).toContainText("This is an earlier version. Version 1.1 is in force.");
  await expect(main).not.toContainText(rule.description);
  await expectAccessible(page);
});

test("on a phone, an engineer finds their own records and pages, further back too", async ({
  remit,
  open,
}) => {
  const engineer = await remit.addPerson("engineer");
  const own = await remit.addAgent({ ownerId: engineer.id });
  const oldest = await own.open("Feed the otter first");
  for (let count = 0; count < 5; count++) await own.open("Feed the otter");
  const others = await (await remit.addAgent()).open("Feed the otter in secret");
  const page = await open(engineer, "/intents", {
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    colorScheme: "dark",
  });

  await button(page, "Find anything").tap();
  for (const text of [others.ref, "otter secret", "invite person"]) {
    await box(page).fill(text);
    await expect(status(page)).toHaveText("Nothing matches.");
  }
  await expectAccessible(page);
  await box(page).fill("otter");
  await options(page).getByText("Search further back").tap();
  await expect(status(page)).toHaveText("6 results.");
  await expectAccessible(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await options(page).last().tap();
  await expect(page).toHaveURL(`/intents/${oldest.id}`);
});

test("a late answer never replaces a newer one, and a failure can be tried again", async ({
  remit,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(/\/api\/v1\/find/);
  const agent = await remit.addAgent();
  for (const text of ["Feed the otter", "Feed the walrus"]) await agent.open(text);
  const page = await open(remit.admin, "/agents");
  await press(page, "Control+k");

  const sent = new Promise((resolve) => void page.route(/text=otter/, resolve, { times: 1 }));
  await box(page).fill("otter");
  const late = await sent;
  await expect(status(page)).toHaveText("Searching…");
  await box(page).fill("walrus");
  await expect(options(page)).toHaveText([/walrus/]);
  await late.fulfill({ response: await late.fetch() });
  await expect(options(page)).toHaveText([/walrus/]);

  await page.route(/text=feed/, (route) => route.abort(), { times: 1 });
  await box(page).fill("feed");
  await expect(status(page)).toHaveText("Records could not be searched. Remit did not answer.");
  await expect(options(page)).toHaveText(["Try again"]);
  await press(page, "Enter");
  await expect(options(page)).toHaveText([/walrus/, /otter/]);
});

test("every page that a role is offered opens for it", async ({ remit, open }) => {
  for (const role of ["admin", "operator", "manager", "auditor", "engineer"]) {
    const page = await open(await remit.addPerson(role, `The ${role}`), "/account");
    const destinations = destinationsFor(role);
    await press(page, "Control+k");
    await expect(options(page)).toContainText(destinations.map(({ label }) => label));
    for (const href of new Set(destinations.map((destination) => destination.href))) {
      const answer = await page.request.get(href);
      // A page that has begun to stream says in its body that it was refused.
      expect(
        [answer.status(), (await answer.text()).includes("NEXT_HTTP_ERROR_FALLBACK")],
        `${role} ${href}`,
      ).toEqual([200, false]);
    }
  }
});
