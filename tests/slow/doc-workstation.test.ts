// The manual's examples for an engineer's own machine. Scripts stand in for the agent clients.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { command } from "../support/actions";
import { example } from "../support/docs/pages";
import { shellOn } from "../support/docs/shell";
import { startInstallation } from "../support/installation";
import { startPlanning } from "../support/plans";
import { task } from "../support/work";

const SIGNED_OUT = { REMIT_KEY: "" };

async function confirmSignIn(terminal, person) {
  const [, code] = await terminal.waitFor(/Confirm the code (\S+) at/);
  await person.ok.post(`/sign-ins/${code}/confirm`);
}

test.each([
  ["connecting", () => [{}, SIGNED_OUT]],
  ["guides/engineer", (url) => [{ "https://remit.example.com": url }, { ...SIGNED_OUT, REMIT_URL: "" }]],
])("%s: a client is connected, and the doctor proves it", async (page, settingsFor) => {
  const remit = await startInstallation();
  const { start, program } = shellOn(remit, remit.owner);
  program("claude", "echo 2.1.0");
  const terminal = start(example(page, "remit doctor"), ...settingsFor(remit.url));
  await confirmSignIn(terminal, remit.owner);
  const { status, printed } = await terminal.exited;
  expect(status, printed).toBe(0);
  expect((await remit.owner.ok.get("/agents")).items).toContainEqual(
    expect.objectContaining({ client: "claude-code" }),
  );
  expect((await remit.admin.ok.get("/audit/events?type=action.decided")).items).toMatchObject([
    { facts: { decision: "deny" } },
  ]);
  expect(await remit.owner.ok.get("/home/first-steps")).toMatchObject({ intentId: null, decided: false });
  expect(JSON.stringify(await remit.owner.ok.get("/intents"))).toContain("A test call by remit doctor");
  await remit.agent.act(await remit.agent.open("Fix the tests"), command("ls"));
  expect((await remit.owner.ok.get("/home/first-steps")).decided).toBe(true);
});

/** A scratch folder is the system's root. Whoever is root in a namespace of their own may write there. */
function asIfWithSudo(remit, caller) {
  const shell = shellOn(remit, caller);
  shell.program("sudo", 'SUDO_USER=dev exec unshare --user --map-root-user "$@"');
  const root = remit.scratch.at("system");
  mkdirSync(root);
  const under = (words) => ({ [words]: `${words} --system-root ${root}` });
  return { ...shell, under, inRoot: (name) => `${root}/${name}` };
}

test("a hook for the whole machine, and then a person's key", async () => {
  const remit = await startInstallation();
  const { run, under, inRoot } = asIfWithSudo(remit, remit.owner);
  const [once, each] = example("connecting", "--managed").trim().split("\n");
  await run(once, under("claude-code"));
  await run(`unshare --user --map-user=1000 ${each}`, under("claude-code"));
  expect(readFileSync(inRoot("etc/claude-code/managed-settings.json"), "utf8")).toContain("PreToolUse");
  expect(existsSync(remit.scratch.at("home", ".claude", "settings.json"))).toBe(false);
  expect((await remit.owner.ok.get("/agents")).items).toHaveLength(2);
});

test("the server as a service", async () => {
  const remit = await startInstallation();
  const { run, under, inRoot } = asIfWithSudo(remit, remit.owner);
  const [own, system, uninstall] = example("connecting", "service install").trim().split("\n");
  const unit = remit.scratch.at("home", ".config", "systemd", "user", "remit.service");
  await run(own, under("service install"));
  expect(readFileSync(unit, "utf8")).toContain('"--port" "7340"');
  await run(system, { ...under("service install"), "--user remit": "--user nobody" });
  expect(readFileSync(inRoot("etc/systemd/system/remit.service"), "utf8")).toContain("User=nobody");
  await run(uninstall, under("service uninstall"));
  expect(existsSync(unit)).toBe(false);
});

test("a runner, after signing in", async () => {
  const remit = await startInstallation();
  const roots = ["shop", "billing"].map((name) => remit.scratch.at("src", name));
  for (const root of roots) mkdirSync(root, { recursive: true });
  const terminal = shellOn(remit, remit.owner).start(
    example("runner", "remit runner"),
    { "https://remit.example.com": remit.url, "~/src": remit.scratch.at("src") },
    { ...SIGNED_OUT, REMIT_URL: "" },
  );
  await confirmSignIn(terminal, remit.owner);
  await terminal.waitFor(/Connected to /);
  expect((await remit.owner.ok.get("/runners")).items).toMatchObject([{ roots }]);
});

test("three coding CLIs fill an intent's roles", { timeout: 180_000 }, async () => {
  const remit = await startPlanning();
  const { run, start, program } = shellOn(remit, remit.admin);
  const answering = (answer) => `cat > /dev/null; echo '${JSON.stringify(answer)}'`;
  const plan = { steps: [task({ owns: "src", check: "grep -q renamed src/setting" })] };
  remit.put("src/setting", "old");
  program("claude", `[ "$ANTHROPIC_API_KEY $1 $2" = "one --model opus" ] || exit 9; ${answering({ plan })}`);
  program("codex", `echo "renamed$GEMINI_API_KEY" > src/setting; ${answering({ summary: "Done." })}`);
  program("gemini", `[ "$GEMINI_API_KEY" = two ] || exit 9; ${answering({ passed: true })}`);
  const clients = { architect: "claude-code", engineer: "codex", verifier: "gemini-cli" };
  for (const client of Object.values(clients)) await run(`remit connect ${client} --local --root "$PWD"`);
  const { items: agents } = await remit.admin.ok.get("/agents");

  const [workers, create] = example("work", "remit work").split("\n\n");
  const keys = { ...SIGNED_OUT, ANTHROPIC_API_KEY: "one", GEMINI_API_KEY: "two" };
  const terminals = workers.split("\n").map((line) => start(line, {}, keys));
  const cast = Object.entries(clients).map(([role, client]) => [
    `--${role} AGENT`,
    `--${role} ${agents.find((agent) => agent.client === client).id}`,
  ]);
  await run(create, Object.fromEntries(cast));
  const standing = async () =>
    (await remit.admin.ok.get("/plans")).items.find(({ status }) => status === "sealed")?.status ??
    terminals.map(({ printed }) => printed()).join("\n");
  await expect.poll(standing, { timeout: 90_000 }).toBe("sealed");
  expect(remit.read("src/setting")).toBe("renamed\n");
});
