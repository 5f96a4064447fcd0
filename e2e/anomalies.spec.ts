import { command, fileAction } from "../tests/support/actions";
import { offCourse, ON_COURSE } from "../tests/support/anomalies";
import { ready } from "./support/remit";
import { card, confirm, expect, field, heading, steps, test } from "./support/test";

const figure = (page, name) => page.getByRole("figure", { name, exact: true });

test("an operator finds a drifting run on the chart, opens its action, and resumes it", async ({
  remit,
  open,
}) => {
  const agent = await remit.addAgent();
  const page = await open(await remit.addPerson("operator"), "/anomalies");
  await expect(card(page, "Found")).toContainText("No anomalies in this period");
  const intent = await agent.open(ON_COURSE.request);
  for (const action of [...ON_COURSE.actions(20), ...offCourse(20)]) await agent.act(intent, action);

  await expect(card(page, "Halted runs")).toContainText("shop-agent is halted: goal drift");
  expect((await agent.act(intent, command("ls"))).decision).toBe("deny");
  await expect(figure(page, "Relevance").getByRole("link", { name: "Relevance 0%" }).first()).toBeVisible();
  await figure(page, "Anomalies over time")
    .getByRole("link", { name: /^Goal drift, high/ })
    .click();
  await expect(heading(page)).toContainText("Fix the rounding");
  await ready(page);
  await expect(steps(page).getByRole("button", { expanded: true })).toContainText("grep -rn compost");

  await figure(page, "Relevance").getByRole("link", { name: "Relevance 30%" }).click();
  await expect(steps(page).getByRole("button", { expanded: true })).toContainText("garden/tomato");

  await confirm(page, "False alarm…", "Mark as a false alarm", { Reason: "I asked for it <b>aloud</b>" });
  await expect(card(page, "Anomalies")).toContainText(
    "marked it as a false alarm: “I asked for it <b>aloud</b>”",
  );
  await confirm(page, "Resume", "Lift the halt");
  await expect(page.getByText("Still halted")).toBeHidden();
  expect((await agent.act(intent, command("ls"))).decision).toBe("allow");
  await page.getByRole("link", { name: "Anomalies", exact: true }).click();
  await expect(card(page, "Detectors").getByRole("row", { name: /Goal drift/ })).toContainText(
    "100% (1 of 1)",
  );
});

test("a metric has no data, warms up, is healthy, and then shows an outlier that opens by keyboard", async ({
  remit,
  open,
}) => {
  const [agent, idle] = [await remit.addAgent(), await remit.addAgent({ name: "idle-agent" })];
  const intent = await agent.open("Fix the tests");
  async function read(times, chars, path = "notes.md") {
    for (let turn = 0; turn < times; turn++) {
      const { id } = await agent.act(intent, fileAction("read", path));
      await agent.ok.post(`/actions/${id}/result`, {
        ok: true,
        output: "x ".repeat((chars * (2 + (turn % 5))) / 4),
      });
    }
  }
  const page = await open(remit.admin, "/anomalies?metric=output");
  const metrics = card(page, "Metrics");
  await expect(metrics).toContainText("No data in this period");
  await read(10, 4000);
  await expect(metrics).toContainText("Warming up: 10 of 30 values");
  await read(40, 4000);
  await expect(metrics).toContainText("Healthy");
  await read(1, 300_000, "huge.log");
  await expect(metrics).toContainText("1 of 51 values above the band");

  await field(page, "Agent").selectOption(idle.id);
  await expect(metrics).toContainText("No data in this period");
  await page.goBack();
  await figure(page, "Output of file read")
    .getByRole("link", { name: /^300K, where/ })
    .press("Enter");
  await expect(steps(page).getByRole("button", { expanded: true })).toContainText("huge.log");
});
