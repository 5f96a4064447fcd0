// What the shipped runbooks do when something goes wrong. A stand-in makes one tool fail, and all else is real.
import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { getPriority } from "node:os";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { expectSealed, outputOf, ownProcess, startRunbooks } from "../support/runbooks";
import { read, write } from "../support/sandboxed";

const real = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();

async function retried(remit, plan, stepId) {
  await remit.approver.ok.post(`/plans/${plan.id}/retry`, { stepId });
  return remit.report(plan);
}

test("a process that the pid file does not name passes no check in the service's place", async () => {
  const remit = await startRunbooks();
  const shop = await remit.scratchService();
  const deploy = (version) =>
    remit.follow("deployment", {
      ...shop.parameters,
      release: shop.release(version),
      version,
      app_folder: remit.at("app"),
    });
  expectSealed(await deploy("v1"));
  const pid = shop.pid();
  rmSync(shop.parameters.pid_file);
  const deployed = await deploy("v2");
  const stopped = await remit.follow("service-control", { ...shop.parameters, action: "stop" });
  write(shop.parameters.pid_file, `${pid}\n`);
  expect([deployed.status, stopped.status, await shop.answer()]).toEqual(["failed", "failed", "v1 plain"]);
  expect(outputOf(deployed, "switch")).toContain("names no running process");
  expect(remit.read("app/current/server.cjs")).toContain("started v1");
});

test("a service is not called stopped when systemd cannot be asked", async () => {
  const remit = await startRunbooks();
  remit.standIns({ systemctl: '[ "$1" = --version ] && echo "systemd 255"', journalctl: "" });
  const report = await remit.follow("service-control", { service: "remit-scratch" });
  expect([report.status, outputOf(report, "status")]).toEqual([
    "failed",
    expect.stringContaining("cannot say"),
  ]);
});

describe("a restore", () => {
  test("with a service refuses to replace the workspace, and leaves the service running", async () => {
    const remit = await startRunbooks();
    const shop = await remit.scratchService();
    shop.release("v1", "app/current");
    const given = { backups: remit.at("backups"), snapshot: "monday" };
    expectSealed(await remit.follow("service-control", { ...shop.parameters, action: "start" }));
    const run = async (action) =>
      remit.approved(
        await remit.admin.ok.post("/runbooks/backup-restore/runs", {
          parameters: { ...shop.parameters, ...given, action, folder: remit.at("data"), with_service: true },
          agentId: remit.agent.id,
          workspace: remit.at("data"),
        }),
      );
    expectSealed(await run("backup"));
    expect(execFileSync("tar", ["-tf", remit.at("backups/monday.tar.gz")], { encoding: "utf8" })).toBe(
      "./\n./setting\n",
    );
    expect(outputOf(await run("restore"), "restore")).toContain("choose one outside");
    expect(await shop.answer()).toBe("v1 plain");
  });

  test("that cannot be compared fails, and leaves no folder where there was none", async () => {
    const remit = await startRunbooks();
    remit.put("data/a", "a");
    const given = { backups: remit.at("backups"), snapshot: "monday" };
    expectSealed(await remit.follow("backup-restore", { ...given, folder: remit.at("data") }));
    remit.standIns({ tar: `[ "$1" = --compare ] && exit 137; exec ${real("tar")} "$@"` });
    const report = await remit.follow("backup-restore", {
      ...given,
      action: "restore",
      folder: remit.at("new/data"),
    });
    expect([report.status, readdirSync(remit.at("new"))]).toEqual(["failed", []]);
  });
});

test("a change that is retried and refused leaves an edit that was made since", async () => {
  const remit = await startRunbooks();
  const file = remit.put("setting", "old");
  const report = await remit.follow("change-discipline", {
    ...{ file, new_file: remit.put("next", "new"), reason: "Try it", records: remit.at("changes") },
    sha256: execFileSync("sha256sum", [file], { encoding: "utf8" }).slice(0, 64),
    validator: write(remit.at("validate"), `#!/bin/sh\n[ "$1" != '${file}' ]\n`, 0o755),
  });
  expect([report.status, read(file)]).toEqual(["failed", "old"]);
  write(file, "edited by hand");
  expect(outputOf(await retried(remit, report, "apply"), "apply")).toContain("changed by someone else");
  expect(read(file)).toBe("edited by hand");
});

test("the security report fails where it could not look", async () => {
  const remit = await startRunbooks();
  const failing = '[ "$1" = --version ] && echo "version 9.0"';
  remit.standIns({ find: failing, ps: failing });
  const scope = { packages: "none", keys_folder: remit.workspace, process: remit.workspace };
  expect((await remit.follow("security", scope)).steps.map(({ status }) => status)).toEqual([
    "done",
    "failed",
    "failed",
  ]);
});

describe("a fix whose check fails is undone", () => {
  test("for a key and a frozen process", async () => {
    const remit = await startRunbooks();
    const pem = execFileSync("openssl", ["genpkey", "-algorithm", "ed25519"], { encoding: "utf8" });
    const key = write(remit.at("keys/key"), pem, 0o640);
    copyFileSync("/bin/sleep", remit.at("sleep"));
    const { pid } = await ownProcess(remit.at("sleep"), ["100"]);
    const scope = { packages: "none", keys_folder: remit.at("keys"), process: remit.at("sleep") };
    const { fixes } = await remit.follow("security", scope);
    const [mode, state] = [remit.at("mode"), remit.at("state")];
    remit.standIns({ stat: `${real("stat")} "$@" >'${mode}'`, ps: `${real("ps")} "$@" >'${state}'` });
    for (const fix of fixes) expect((await remit.approved(fix)).status).toBe("failed");
    expect([read(mode), read(state)[0]]).toEqual(["-rw-------\n", "T"]);
    expect(statSync(key).mode & 0o777).toBe(0o640);
    expect(read(`/proc/${pid}/status`)).toMatch(/State:\s+S/);
  });

  test("for a stand-in's package", async () => {
    const remit = await startRunbooks();
    const calls = remit.standIns({
      "apt-get": `case $1 in --version) echo "apt 2.6.1";; --simulate) echo "Inst remit-scratch [1] (2 Debian-Security [all])";; esac`,
      "dpkg-query": "echo half-configured 2",
    });
    const { fixes } = await remit.follow("security", { process: remit.workspace });
    expect((await remit.approved(fixes[0])).status).toBe("failed");
    expect(calls().at(-2)).toMatch(/^apt-get install .*--allow-downgrades.* remit-scratch=1$/);
  });

  test("for a hog and a leak", async () => {
    const remit = await startRunbooks();
    const greedy =
      "const kept = [], end = Date.now() + 60e3; for (let next = 0; Date.now() < end; ) if (Date.now() > next) next = Date.now() + 200, kept.push(Buffer.alloc(2 ** 20, 1));";
    const script = remit.put("greedy.cjs", greedy);
    const { pid } = await ownProcess(process.execPath, [script]);
    const standing = () => [getPriority(pid), read(`/proc/${pid}/oom_score_adj`)];
    const [niceness, score] = standing();
    const limits = { sample_seconds: 2, cpu_percent: 3, growth_mib: 2, process: script };
    const { fixes } = await remit.follow("resource-tuning", limits);
    const seen = remit.at("seen");
    remit.standIns({
      ps: `[ "$2" = ni= ] && exec ${real("ps")} "$@" >>'${seen}'; exec ${real("ps")} "$@"`,
      grep: `[ "$1" = -x ] && { cat "$3" >>'${seen}'; exit 1; }; exec ${real("grep")} "$@"`,
    });
    for (const fix of fixes) expect((await remit.approved(fix)).status).toBe("failed");
    expect(read(seen).trim()).toBe("10\n1000");
    // Only root can raise a priority again.
    expect(standing()).toEqual([process.getuid() === 0 ? niceness : 10, score]);
  });

  test("for a log, whose retry empties it and keeps the lines that came meanwhile", async () => {
    const remit = await startRunbooks();
    const content = "a line\n".repeat(400_000);
    const log = remit.put("logs/shop.log", content);
    const scope = { sample_seconds: 1, process: log, logs_folder: remit.at("logs"), log_mib: 1 };
    const [fix] = (await remit.follow("resource-tuning", scope)).fixes;
    remit.standIns({ du: "exit 1" });
    expect((await remit.approved(fix)).status).toBe("failed");
    expect([read(log) === content, readdirSync(remit.at("logs"))]).toEqual([true, ["shop.log"]]);

    remit.standIns({
      du: "",
      gzip: `[ "$1" = --test ] && [ -s '${log}' ] && echo late >>'${log}'; exec ${real("gzip")} "$@"`,
    });
    expectSealed(await retried(remit, fix, "compress"));
    const copy = readdirSync(remit.at("logs")).find((name) => name.endsWith(".gz"));
    const kept = gunzipSync(readFileSync(remit.at(`logs/${copy}`))).toString();
    expect([read(log), kept === `${content}late\n`]).toEqual(["", true]);
  });
});
