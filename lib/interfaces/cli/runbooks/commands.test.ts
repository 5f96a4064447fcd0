import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "@/tests/support/remit-process";
import { startRunbooks } from "@/tests/support/runbooks";
import { terminalOf } from "@/tests/support/terminal";

test("the manual's runbook is checked, added, previewed, run and removed", async () => {
  const remit = await startRunbooks();
  const { run, text } = terminalOf(remit.url, remit.admin);
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync(`${PROJECT_ROOT}/docs/runbooks.md`, "utf8"));
  const bad = remit.put("bad.yaml", yaml.replace('--force "$log.1"', "--force $log.1"));
  expect(await run("runbooks", "check", bad)).toMatchObject({
    status: 1,
    message: expect.stringMatching(/bad.yaml:23:\d+: error: .*double quotes/),
  });
  const file = remit.put("windows.yaml", `\uFEFF${yaml.replaceAll("\n", "\r\n")}`);
  expect(await text("runbooks", "check", file)).toContain("rotate-log is valid");
  expect((await run("runbooks", "add", file)).status).toBe(0);
  expect(await text("runbooks", "list")).toMatch(/rotate-log +an admin/);
  expect(await text("runbooks", "show", "rotate-log")).toContain("log (path, required) The log to rotate.");
  expect(await text("runbooks", "show", "rotate-log", "--yaml")).toBe(yaml);

  const log = remit.put("my app.log", "a line\n");
  const rotate = (...more) =>
    run("runbooks", "run", "rotate-log", "--agent", "coder", "--workspace", remit.workspace, ...more);
  expect(await rotate("log=app.log")).toMatchObject({
    status: 2,
    message: expect.stringContaining("absolute path"),
  });
  expect((await rotate(`log=${log}`, "--preview")).stdout).toContain(`cp '${log}' '${log}.1'`);
  expect(await rotate(`log=${log}`)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/sealed.*gzip [\d.]+ is installed/s),
  });
  expect([remit.read("my app.log"), remit.read("my app.log.1.gz")]).toEqual(["", expect.any(String)]);
  expect(await rotate(`log=${log}.none`)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("rotate: failed"),
  });
  expect(await text("runbooks", "remove", "rotate-log")).toBe("Deleted rotate-log.\n");
});
