import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { rulesOf } from "../support/installation";
import { startService } from "../support/loopback-service";
import { startSandboxed, write } from "../support/sandboxed";
import { stoppedServerUrl } from "../support/workstation";

test("an approved call reaches exactly its port, by any client, and a refusal is said", async () => {
  const { under, url: remitUrl } = await startSandboxed();
  const { propose, runApproved, script } = await under();
  const approved = await startService((response, { method }) => response.end(`${method} `));
  const other = await startService((response) => response.end("other "));
  expect(rulesOf(await propose(`curl ${approved.url}/`))).toContain("execution.private_address");

  const ways = (url) =>
    `curl -sf ${url}; curl -sf --noproxy '' -d a=1 ${url}/b; curl -sf --noproxy '' -p -X PUT ${url}`;
  const tries = script([approved.url, other.url, `${remitUrl}/healthz`].map(ways).join("\n"));
  const { output } = await runApproved(`curl -s ${approved.url}/; ${tries}`);
  expect(output.split("\n")).toEqual([
    "GET GET POST PUT ",
    ...[other.url, remitUrl].map((url) =>
      expect.stringContaining(`refused a connection to ${new URL(url).host},`),
    ),
  ]);
  expect(approved.seen[2]).toMatchObject({ url: "/b", body: "a=1" });
  expect(other.seen).toEqual([]);
});

test("a command can call a server that it starts itself", async () => {
  const { under, at } = await startSandboxed();
  const { runApproved } = await under();
  const url = await stoppedServerUrl();
  write(
    at("serve.cjs"),
    `require("http").createServer((_, r) => r.end("own")).listen(${new URL(url).port}, "127.0.0.1")`,
  );
  const result = await runApproved(`node serve.cjs & until curl -s ${url}; do sleep 0.05; done`);
  expect(result).toMatchObject({ ok: true, output: "own" });
});

test("git reaches its own remote, and a private one only once a person approves", async () => {
  const { under, scratch, workspace } = await startSandboxed();
  const git = (...words) => execFileSync("git", words, { cwd: scratch.root, stdio: "pipe" });
  git("init", "-b", "main", "remote");
  git(
    "-C",
    "remote",
    "-c",
    "user.name=A",
    "-c",
    "user.email=a@example.invalid",
    "commit",
    "--allow-empty",
    "-m",
    "Far",
  );
  git("-C", "remote", "update-server-info");
  const remote = await startService((response, { url }) => {
    try {
      response.end(readFileSync(scratch.at("remote", ".git", url.split("?")[0])));
    } catch {
      response.writeHead(404).end();
    }
  });
  git("init", workspace);
  git("-C", workspace, "remote", "add", "origin", remote.url);

  const { run, runApproved } = await under();
  expect((await run("git fetch")).output).toContain("it is a private address, which nobody approved");
  expect(remote.seen).toEqual([]);
  const result = await runApproved("git fetch -q && git log --format=%s origin/main || git push");
  expect(result).toMatchObject({ ok: true, output: "Far\n" });
});
