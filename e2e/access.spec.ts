import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { visit } from "./support/remit";
import { block, button, confirm, expect, field, fill, heading, test } from "./support/test";

const PASSWORD = "a long enough passphrase";
const problemOn = (page) => page.getByRole("main").getByRole("alert");

test("a password signs in on localhost, leads back to the page, and is limited", async ({
  remit,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  const operator = await remit.addPerson("operator");
  await operator.ok.post("/me/password", { password: PASSWORD });
  const localhost = remit.url.replace("127.0.0.1", "localhost");
  const page = await open(null, "/intents?status=draft", { baseURL: localhost });

  await fill(page, { Email: operator.email, Password: "wrong" });
  await button(page, "Sign in").click();
  await expect(problemOn(page)).toHaveText("The email address or the password is wrong.");
  await field(page, "Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`${localhost}/intents?status=draft`);
  expect(Object.keys(await (await page.request.get("/api/auth/session")).json())).toEqual(["expires"]);

  await visit(page, "/account");
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const statusWithCookie = async () =>
    (await fetch(`${remit.url}/api/v1/me`, { headers: { cookie } })).status;
  expect(await statusWithCookie()).toBe(200);
  await page.getByRole("button", { name: /^Account menu/ }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(heading(page)).toHaveText("Sign in");
  expect(await statusWithCookie()).toBe(401);

  const { csrfToken } = await (await page.request.get("/api/auth/csrf")).json();
  const form = { csrfToken, email: operator.email, password: "wrong", json: "true" };
  await Promise.all(
    Array.from({ length: 10 }, () => page.request.post("/api/auth/callback/credentials", { form })),
  );
  await visit(page, "/sign-in");
  await fill(page, { Email: operator.email, Password: PASSWORD });
  await button(page, "Sign in").click();
  await expect(problemOn(page)).toContainText("Too many attempts");
});

test("a token signs in, and never leads off the site", async ({ remit, open }) => {
  // The same server under its other name is another site, so a mistake here would still reach nothing else.
  const elsewhere = remit.url.replace("http://127.0.0.1", "//localhost");
  const page = await open(null, `/sign-in?next=${elsewhere}/agents`);
  await button(page, "Use an API token instead").click();
  await field(page, "API token").fill(remit.admin.secret);
  await button(page, "Sign in").click();
  await expect(page).toHaveURL(`${remit.url}/`);
  const signedIn = await page.request.get(`/sign-in?next=http:${elsewhere}`, { maxRedirects: 0 });
  expect(signedIn.headers().location).toBe("/");
});

test("a person who is disabled, or whose token is revoked, is signed out at once", async ({
  remit,
  open,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 401/);
  const admin = await open(remit.admin);
  for (const [role, trigger, confirmation] of [
    ["operator", "Disable…", "Disable and revoke access"],
    ["manager", "Revoke First token", "Revoke token"],
  ]) {
    const person = await remit.addPerson(role);
    const page = await open(person, "/agents");
    await visit(admin, `/people/${person.id}`);
    await confirm(admin, trigger, confirmation);
    await expect(page).toHaveURL("/sign-in?next=%2Fagents");
  }
});

test("a person sets a password, makes a token and keeps a theme", async ({ remit, open }) => {
  const page = await open(await remit.addPerson("auditor"), "/account");
  await field(page, "New password").fill("short");
  await button(page, "Set password").click();
  await expect(problemOn(page)).toContainText("at least 12");
  await field(page, "New password").fill(PASSWORD);
  await button(page, "Set password").click();
  await expect(field(page, "Current password")).toBeVisible();

  await confirm(page, "New token", "Create token", { Label: "Laptop" });
  expect(await remit.as(await block(page, "API token").innerText()).ok.get("/me")).toMatchObject({
    role: "auditor",
    hasPassword: true,
  });
  await button(page, "Done").click();

  await page.getByRole("button", { name: /^Account menu/ }).click();
  await page.getByRole("menuitemradio", { name: "dark" }).click();
  await page.reload();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(11, 11, 13)");
});

test("an agent's first request works as copied, until its key is revoked", async ({ remit, open }) => {
  const root = `${remit.workspace}/it's "$(echo odd)"`;
  const page = await open(remit.admin, "/agents", { permissions: ["clipboard-read", "clipboard-write"] });
  const dialog = await confirm(page, "Register agent", "Register and show key", {
    Name: "shop-agent",
    Roots: "relative",
  });
  await expect(dialog.getByRole("alert")).toContainText("Must be an absolute path");
  await expect(field(dialog, "Name")).toHaveValue("shop-agent");
  await field(dialog, "Roots").fill(root);
  await button(dialog, "Register and show key").click();
  await button(dialog, "Copy first request").click();
  await expect(button(dialog, "Copied first request")).toBeVisible();

  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const run = async () =>
    JSON.parse(
      (
        await promisify(execFile)("/bin/sh", ["-c", copied], {
          cwd: remit.workspace,
          env: { PATH: process.env.PATH },
        })
      ).stdout,
    );
  const intent = await run();
  expect(intent).toMatchObject({ status: "approval_pending", workspace: root });

  await visit(page, `/agents/${intent.agentId}`);
  await button(page, "Edit").click();
  await field(page, "Shadow mode").check();
  await button(page, "Save changes").click();
  await expect(page.getByRole("main").getByText("Shadow mode")).toBeVisible();
  await confirm(page, "Revoke First key", "Revoke key");
  await expect(page.getByText("No keys are in use.")).toBeVisible();
  expect(await run()).toMatchObject({ code: "unauthenticated" });
});
