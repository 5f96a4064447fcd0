import { mkdirSync, statSync } from "node:fs";
import { Command } from "commander";
import { expect, it, vi } from "vitest";
import { CommandError } from "@/lib/platform/errors";
import { read, startSandboxed, write } from "@/tests/support/sandboxed";
import { connectionFile } from "../../hooks/saved-connection";
import { addSandboxCommands } from "./commands";

async function withTerminal(options?) {
  const remit = await startSandboxed(options);
  const { url, scratch, workspace } = remit;
  const save = (name, { secret }) =>
    write(connectionFile(name, scratch.at("home")), JSON.stringify({ url, key: secret }));
  save("claude-code", await remit.addAgent({ name: "elsewhere", location: "remote" }));
  save("codex", remit.agent);
  save("person", remit.owner);

  async function sandbox(args, cwd = workspace) {
    let stdout = "";
    const spies = [
      vi.spyOn(process.stdout, "write").mockImplementation((text) => ((stdout += text), true)),
      vi.spyOn(process, "cwd").mockReturnValue(cwd),
      vi.spyOn(process, "on").mockReturnValue(process),
    ];
    vi.stubEnv("HOME", scratch.at("home")).stubEnv("REMIT_URL", "").stubEnv("REMIT_KEY", "");
    try {
      const program = new Command().exitOverride();
      addSandboxCommands(program);
      await program.parseAsync(["sandbox", ...args], { from: "user" });
      return { status: 0, stdout };
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      return { status: error.exitCode, stdout, message: error.message };
    } finally {
      for (const spy of spies) spy.mockRestore();
      vi.unstubAllEnvs();
    }
  }
  return { ...remit, sandbox };
}

const idIn = ({ stdout }) => /^Run +(\S+)$/m.exec(stdout)[1];

it("runs with a connected agent's key, and reviews with the person's", async () => {
  const { sandbox, at, url, scratch } = await withTerminal();
  const words = ["two words", "$HOME", "it's", "*", "", "--json", "a;b"];
  write(at("try.sh"), `printf '[%s]' "$@"; mkdir src; echo one > src/a; echo two > b; echo three > c`);
  const ran = await sandbox(["run", "--", "bash", "try.sh", ...words]);
  expect(ran.stdout).toContain(words.map((word) => `[${word}]`).join(""));
  expect(ran.stdout).toMatch(/^added +src\/a$/m);
  expect(ran.stdout).toContain(`${url}/approvals/`);
  const id = idIn(ran);

  expect((await sandbox(["diff", id, "b"])).stdout).toMatch(/^added +b\n@@.*\n\+two\n\nRun/);
  const file = scratch.at("out.patch");
  await sandbox(["export", id, file]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect((await sandbox(["export", id, "-"])).stdout).toBe(read(file));
  expect(await sandbox(["export", id, file])).toMatchObject({ status: 2 });
  expect(await sandbox(["apply", id, "sr"])).toMatchObject({ status: 2 });

  write(at("c"), "mine");
  expect(await sandbox(["apply", id, "./src/", "c"])).toMatchObject({
    status: 1,
    message: "1 of the changes could not be applied.",
  });
  expect(["src/a", "b", "c"].map((name) => read(at(name)))).toEqual(["one\n", undefined, "mine"]);
});

it("starts in the current folder of a named intent, and passes on a failure or a denial", async () => {
  const { sandbox, agent, at } = await withTerminal();
  const { id, ref } = await agent.open("Fix the tests, but don't touch migrations/");
  mkdirSync(at("sub"));
  const failed = await sandbox(["run", "--intent", ref, "--", "sh", "-c", "touch made; exit 3"], at("sub"));
  expect(failed).toMatchObject({ status: 1, message: "The command failed with exit code 3." });
  expect(failed.stdout).toMatch(/^added +sub\/made$/m);
  expect((await sandbox(["discard", idIn(failed)])).stdout).toMatch(/^State +discarded$/m);
  expect(await sandbox(["run", "--intent", ref, "--", "touch", "migrations/1.sql"])).toMatchObject({
    status: 1,
    message: expect.stringMatching(/denied.*migrations/),
  });
  expect((await agent.ok.get(`/intents/${id}`)).status).toBe("executing");
});

it("names the cause where there is no sandbox, and leaves no intent open", async () => {
  const { sandbox, agent } = await withTerminal({ env: { REMIT_SANDBOX: "off" } });
  expect(await sandbox(["run", "--", "true"])).toMatchObject({
    status: 1,
    message: expect.stringContaining("no sandbox"),
  });
  expect((await agent.ok.get("/intents")).items).toMatchObject([{ status: "rejected" }]);
});
