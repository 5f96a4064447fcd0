import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { installService, uninstallService } from "@/lib/interfaces/cli/service/service";
import { runRemit } from "../support/remit-process";
import { workstation } from "../support/workstation";

// Each test has a system root, so none runs a service manager: they judge only the files.
const UNIT = ".config/systemd/user/remit.service";
const TOKEN = `a"b\\c$d%e&<${"x".repeat(32)}`;
const SETTINGS = {
  REMIT_ADMIN_TOKEN: TOKEN,
  REMIT_KEY: "for-clients",
  REMIT_DATA_DIR: '/srv/my "100%" <$data>',
};
const SUDO = { uid: 0, env: { SUDO_USER: "dev" } };
const hasAnalyzer = !spawnSync("systemd-analyze", ["--version"]).error;

const installing =
  (flags = {}) =>
  (here) =>
    installService(flags, here);

test("a user unit carries the settings, and keeps secrets in a file of their own", async () => {
  const machine = workstation(SETTINGS);
  const said = await machine.run(installing({ port: "8000" }));
  expect(said).toContain("Would run systemctl --user restart remit.service");
  expect(machine.read(UNIT).split("\n")).toEqual(
    expect.arrayContaining([
      `ExecStart=":${process.execPath}" "${machine.here.program[1]}" "serve" "--host" "127.0.0.1" "--port" "8000"`,
      'Environment="REMIT_DATA_DIR=/srv/my \\"100%%\\" <$data>"',
      `EnvironmentFile=${machine.at(".config/remit/server.env")}`,
      "Restart=on-failure",
    ]),
  );
  expect(said + machine.read(UNIT)).not.toMatch(/xxx|for-clients/);
  expect(machine.mode(".config/remit/server.env")).toBe(0o600);
  // systemd reads a quoted value in that file as a shell does.
  const script = '. "$0"; printf %s "$REMIT_ADMIN_TOKEN$REMIT_KEY"';
  expect(
    spawnSync("/bin/sh", ["-c", script, machine.at(".config/remit/server.env")], {
      env: {},
    }).stdout.toString(),
  ).toBe(TOKEN);

  const files = machine.snapshot();
  await machine.run(installing({ port: "8000" }));
  await machine.run(installing({ port: "9000", dryRun: true }));
  expect(machine.snapshot()).toEqual(files);
  await machine.run((here) => uninstallService({}, here));
  expect(machine.snapshot()).toEqual({});
});

test.runIf(hasAnalyzer)("systemd finds nothing wrong with a unit", async () => {
  const machine = workstation(SETTINGS);
  await machine.run(installing({ system: true, user: "remit" }), {
    ...SUDO,
    program: [process.execPath, "/opt/a b%c$d/remit.cjs"],
  });
  const unit = machine.at("../system/etc/systemd/system/remit.service");
  const { status, stderr } = spawnSync("systemd-analyze", ["verify", unit], { encoding: "utf8" });
  expect([status, stderr.split("\n").filter((line) => line.includes("remit"))]).toEqual([0, []]);
});

test("a machine-wide service runs as its own user, with a data folder of its own", async () => {
  const machine = workstation({ REMIT_ADMIN_TOKEN: TOKEN });
  await expect(machine.run(installing(), SUDO)).rejects.toThrow("add --system");
  await machine.run(installing({ system: true, user: "remit" }), SUDO);
  const unit = "../system/etc/systemd/system/remit.service";
  expect(machine.read(unit)).toMatch(
    /^User=remit\n.*DIR=\/var\/lib\/remit"\nEnvironmentFile=\/etc\/remit\/server.env$/m,
  );
  expect([unit, "../system/etc/remit/server.env"].map(machine.mode)).toEqual([0o644, 0o600]);
  await machine.run((here) => uninstallService({ system: true }, here), SUDO);
  expect(machine.snapshot()).toEqual({});
});

test("on macOS it is a private plist, whose values stay text", async () => {
  const machine = workstation(SETTINGS);
  expect(await machine.run(installing(), { platform: "darwin" })).toContain("launchctl bootstrap gui/501");
  await machine.run(installing({ system: true, user: "_remit" }), { ...SUDO, platform: "darwin" });
  const [agent, daemon] = ["Library/LaunchAgents/remit.plist", "../system/Library/LaunchDaemons/remit.plist"];
  expect(machine.read(agent)).toContain('<string>/srv/my "100%" &#60;$data&#62;</string>');
  expect(machine.read(agent)).toMatch(/SuccessfulExit<\/key>\s*<false\/>/);
  expect(machine.read(daemon)).toMatch(/UserName<\/key>\s*<string>_remit</);
  expect([agent, daemon].map(machine.mode)).toEqual([0o600, 0o600]);
});

test("bad settings, and a unit that someone else wrote, change nothing", async () => {
  const machine = workstation();
  for (const [flags, env, message] of [
    [{ port: "http" }, {}, "--port must be a number"],
    [{ port: "0" }, {}, "must not be 0"],
    [{ host: "a\nExecStartPre=x" }, {}, "line break"],
    [{}, { REMIT_ALLOWED_HOSTS: "a\nb" }, "line break"],
    [{}, { REMIT_ADMIN_TOKEN: "short" }, "at least 32"],
    [{ system: true }, {}, "go together"],
    [{ system: true, user: "a b" }, {}, "name of an OS user"],
  ]) {
    await expect(machine.run(installing(flags), { env })).rejects.toThrow(message);
  }
  expect(machine.snapshot()).toEqual({});

  machine.write(UNIT, "[Unit]\n");
  const { env, systemRoot } = machine.here;
  const results = await Promise.all(
    ["install", "uninstall"].map(
      (verb) => runRemit(["service", verb, "--system-root", systemRoot], env).exited,
    ),
  );
  const refusal = { status: 2, stderr: expect.stringContaining("did not write it") };
  expect([results, machine.read(UNIT)]).toMatchObject([[refusal, refusal], "[Unit]\n"]);
});
