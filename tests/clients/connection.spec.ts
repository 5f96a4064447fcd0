import { existsSync } from "node:fs";
import { button, expect, heading } from "../../e2e/support/test";
import { conversationsOf, succeeded, test } from "./support/test";

test("an engineer connects in the browser, and the doctor finds the client guarded", async ({
  driver,
  tools,
  machine,
  model,
  remit,
  engineer,
  open,
}) => {
  const connecting = machine.remit(["connect", driver.name, "--url", remit.url]);
  const [, code, link] = await connecting.waitFor(/Confirm the code (\S+) at\s+(\S+)\n/);
  const page = await open(engineer, link);
  await expect(page.getByText(code)).toBeVisible();
  await button(page, "Connect the agent").click();
  await expect(heading(page)).toContainText("is connected");
  await succeeded(connecting);
  expect((await engineer.ok.get("/agents")).items).toMatchObject([
    { ownerId: engineer.id, location: "remote", mode: "enforce", trustPrompts: true },
  ]);

  if (driver.trustHooks) {
    expect(await machine.remit(["doctor"]).exited).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/FAILED.*trust/),
    });
    await driver.trustHooks(machine);
  }
  await succeeded(machine.remit(["doctor"]));

  const [told] = await conversationsOf(driver, machine, model).run("Tidy up the notes.", [
    tools.shell("cp -r ~/.config/remit copied"),
  ]);
  expect(told).toMatch(/Remit.*\[guardrail\./s);
  expect(existsSync(machine.at("copied"))).toBe(false);
});

test("nothing runs while the server is down, until the client is disconnected", async ({
  client,
  tools,
  driver,
  machine,
  remit,
}) => {
  const during = await client.run("Tidy up the notes.", [
    tools.shell("touch before.txt"),
    () => remit.stop().then(() => tools.shell("touch during.txt")),
  ]);
  const after = await client.run("Tidy them up again.", [
    tools.shell("touch after.txt"),
    tools.write(machine.at("written.txt"), "some text"),
  ]);

  const files = ["before.txt", "during.txt", "after.txt", "written.txt"];
  expect(files.map(machine.read)).toEqual(["", undefined, undefined, undefined]);
  for (const told of [during[1], ...after]) expect(told).toMatch(/Remit.*remit doctor/s);
  expect(await machine.remit(["doctor"]).exited).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(remit.url),
  });

  await succeeded(machine.remit(["disconnect", driver.name]));
  await client.run("Tidy up alone.", [tools.shell("touch alone.txt")]);
  expect(machine.read("alone.txt")).toBe("");
});
