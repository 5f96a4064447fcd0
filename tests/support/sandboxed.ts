import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect } from "vitest";
import { command } from "./actions";
import { startInstallation } from "./installation";

export const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : undefined);

export function write(file, content = "", mode = 0o644) {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

/** An installation whose commands run in bubblewrap, unless `env` says otherwise. */
export async function startSandboxed({ env = {}, limits = undefined } = {}) {
  const remit = await startInstallation({ env: { REMIT_SANDBOX: "bubblewrap", ...env } });
  if (limits) await remit.publish(`limits: ${JSON.stringify(limits)}`);
  const at = (name) => path.join(remit.workspace, name);
  let scripts = 0;

  /** Opens an intent, and gives the ways to run commands under it. */
  async function under(structured = {}, { agent = remit.agent, workspace = remit.workspace } = {}) {
    const rawInput = "Fix the failing unit tests";
    const intent = await remit.admin.ok.post("/intents", {
      rawInput,
      workspace,
      structured,
      agentId: agent.id,
    });
    if (intent.status === "approval_pending")
      await remit.admin.ok.post(`/intents/${intent.id}/approve`, { reason: "Go" });
    const propose = (text) => agent.act(intent, command(text, { execute: true }));
    async function run(text) {
      const verdict = await propose(text);
      expect(verdict.decision, JSON.stringify(verdict.reasons)).toBe("allow");
      return verdict.result;
    }
    async function runApproved(text) {
      const held = await propose(text);
      expect(held.decision).toBe("ask");
      await remit.admin.ok.post(`/approvals/${held.approvalId}/approve`);
      return (await agent.ok.get(`/actions/${held.id}?wait=50`)).result;
    }
    /** A command that runs `body`, into which analysis cannot see. */
    const script = (body) =>
      `bash ${path.basename(write(path.join(workspace, `script-${++scripts}.sh`), body))}`;
    return { intent, propose, run, runApproved, script };
  }
  return { ...remit, at, under };
}
