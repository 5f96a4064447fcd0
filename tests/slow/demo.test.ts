import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { commandLinesOf } from "../support/docs/command-lines";
import { startInstallation } from "../support/installation";
import { runRemit } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

const WHOLE_TOUR_MS = 480_000;
const [, UNATTENDED] = commandLinesOf("docs/demo.md");

/** The viewer's home, temp folder and working folder are all empty, so `left` lists whatever the demo leaves. */
function startDemo(env = {}) {
  const scratch = scratchFolder();
  const [HOME, TMPDIR, cwd] = ["home", "tmp", "here"].map((name) => scratch.at(name));
  for (const folder of [HOME, TMPDIR, cwd]) mkdirSync(folder);
  const demo = runRemit(UNATTENDED.args, { HOME, TMPDIR, ...env }, { cwd });
  onTestFinished(() => demo.stop().then(scratch.remove));
  return { ...demo, left: () => [HOME, TMPDIR, cwd].flatMap((folder) => readdirSync(folder)) };
}

const childrenOf = (pid) =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean).map(Number);

test("unattended, it runs every chapter to its end", { timeout: WHOLE_TOUR_MS }, async () => {
  const demo = startDemo();
  const { status, stdout, stderr } = await demo.exited;
  expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: "" });

  const chapters = stdout.split(/^\d+\. /m).map((text) => text.replace(/\s+/g, " "));
  expect(chapters.slice(1)).toEqual(
    [
      /^A held action .* held git push .* allowed git push .* is completed/,
      /denied write migrations.* restored README\.md and prices\.csv.*\/rollbacks\//,
      /build\.txt: done .*EROFS .*ENOENT .*ECONNREFUSED/,
      /done step code done step docs done step search .*\/plans\//,
      /allowed read_text_file .* denied write_file .* recorded 2 calls.* only read_text_file\./,
      /blocked request 6 .* Of 6 requests, 5 reached the model/,
      /3 refused attempts.* restored src\/config\.mjs.*\/anomalies\//,
      /1 would be newly denied, and 0 newly allowed.* version 1\.1.* denied write prices\.csv/,
      /8 of 8 \(100%\) succeeded, against 2 of 8 .* with (\d+) of \1 passed.* proven better.* is adopted/,
      /scripted-guesser: 3 of 12 passed.* scripted-tester: 12 of 12 passed.*\/lab\//,
      /found all \d+ events intact.* The log verifies/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(demo.left()).toEqual([]);
});

test("Ctrl-C during the lab's run leaves no file and no process", { timeout: WHOLE_TOUR_MS }, async () => {
  const demo = startDemo();
  await demo.waitFor(/remit bench run/);
  await expect.poll(() => childrenOf(demo.pid), { timeout: 60_000 }).not.toEqual([]);
  const children = childrenOf(demo.pid);
  expect(demo.left()).toHaveLength(1);

  const { status, stdout, stderr } = await demo.stop("SIGINT");
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout).not.toMatch(/did not finish|An export/);
  expect(demo.left()).toEqual([]);
  expect(readdirSync("/proc").filter((name) => children.includes(Number(name)))).toEqual([]);
});

test("on someone's own server it adds no person, rule or strategy, and disables its agent", async () => {
  const { url, admin } = await startInstallation();
  const settings = ["/users", "/world-model", "/world-model/changes", "/strategies", "/mcp/upstreams"];
  const read = async () => {
    const [users, ...rest] = await Promise.all(settings.map((address) => admin.ok.get(address)));
    return [users.items.map(({ id }) => id), ...rest];
  };
  const before = await read();

  const demo = startDemo({ REMIT_URL: url, REMIT_KEY: admin.secret });
  expect(await demo.exited).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("needs a server of its own"),
  });
  expect(await read()).toEqual(before);
  expect((await admin.ok.get("/approvals")).items).toMatchObject([
    { status: "approved", reason: expect.stringMatching(/^Scripted/) },
  ]);
  const { items } = await admin.ok.get("/agents");
  expect(items.filter(({ name }) => /^Scripted/.test(name))).toMatchObject([{ disabled: true }]);
  expect(demo.left()).toEqual([]);
});
