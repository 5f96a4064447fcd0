import { randomBytes } from "node:crypto";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { readClientConfig, readConfig } from "../../../platform/config";
import { CommandError } from "../../../platform/errors";
import { startServer } from "../../../server";
import { isLoopback } from "../../http/address";
import { apiCaller } from "../api-caller";
import { untilInterrupted } from "../until-interrupted";
import { createRepository } from "./script";
import { runScriptedAgent } from "./scripted-agent";

interface Demo {
  scratch: string;
  workspace: string;
  signal: AbortSignal;
}

async function runAgainst({ workspace, signal }: Demo, url: string, token: string): Promise<void> {
  const admin = apiCaller(url, token);
  const { id: ownerId, role } = await admin("getAccount", {});
  if (role !== "admin") {
    throw new CommandError("The demo registers an agent, so REMIT_KEY must be an admin's token.", 2);
  }
  const location = isLoopback(new URL(url).hostname) ? "local" : "remote";
  const agent = await admin("createAgent", {
    name: "Scripted demo agent",
    workspaces: [workspace],
    ownerId,
    location,
  });
  try {
    console.log(`The agent is a script, not a model. It works in a scratch repository: ${workspace}\n`);
    await runScriptedAgent({ api: apiCaller(url, agent.key ?? ""), url, workspace, signal });
  } finally {
    await admin("updateAgent", { id: agent.id, disabled: true });
  }
  const { ok, events } = await admin("verifyLog", {});
  if (!ok) throw new CommandError(`The log does not verify; ${url}/audit names the first bad event.`);
  console.log(`The log verifies, with ${events} events.`);
}

async function runOnOwnServer(demo: Demo, interrupted: Promise<void>): Promise<void> {
  const token = randomBytes(32).toString("hex");
  const settings = { REMIT_DATA_DIR: path.join(demo.scratch, "data"), REMIT_ADMIN_TOKEN: token };
  const server = await startServer(readConfig(settings, { port: "0" }));
  try {
    const admin = apiCaller(server.url, token);
    const { invitationUrl } = await admin("inviteUser", { id: (await admin("getAccount", {})).id });
    console.log(`This demo has a server of its own, which is deleted when you stop it.`);
    console.log(`Sign in first, by choosing a password here:\n  ${invitationUrl}\n`);
    await runAgainst(demo, server.url, token);
    console.log("Look around for as long as you like, and press Ctrl-C to stop.");
    await interrupted;
  } finally {
    await server.close();
  }
}

/** Uses the server that `REMIT_URL` and `REMIT_KEY` name, or else starts a temporary one. */
export async function demo(): Promise<void> {
  const { url, key } = readClientConfig(process.env);
  const stop = new AbortController();
  const interrupted = untilInterrupted().then(() => stop.abort());
  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "remit-demo-")));
  try {
    const staged = { scratch, workspace: createRepository(scratch), signal: stop.signal };
    await (key === undefined ? runOnOwnServer(staged, interrupted) : runAgainst(staged, url, key));
  } catch (error) {
    if (!stop.signal.aborted) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
