import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { command, fileAction } from "./actions";
import { startInstallation } from "./installation";
import { gitIn, readTree, writeFiles } from "./tree";

export const SCRIPT = command("./tidy.sh");

/** An intent whose agent performs its own actions, in a workspace that starts with `files`. */
export async function startWork(
  files = {},
  { request = "Tidy up the code", worldModel = "", env = {} } = {},
) {
  const remit = await startInstallation({ env });
  const { agent, admin, workspace } = remit;
  writeFiles(workspace, files);
  if (worldModel) await remit.publish(worldModel);
  const intent = await agent.open(request);
  const at = (path) => `${workspace}/${path}`;

  /** A held action is approved. */
  async function begin(action) {
    const verdict = await agent.act(intent, action);
    if (verdict.decision === "ask") await admin.ok.post(`/approvals/${verdict.approvalId}/approve`);
    const final = verdict.decision === "ask" ? await agent.ok.get(`/actions/${verdict.id}?wait=50`) : verdict;
    expect(final, JSON.stringify(final.reasons)).toMatchObject({ decision: "allow" });
    return final;
  }
  const report = ({ id }, ok = true) => agent.ok.post(`/actions/${id}/result`, { ok });

  /** `work` stands for what the agent does between the verdict and its report. The command itself is never run. */
  async function perform(action, work) {
    const verdict = await begin(action);
    await work();
    return report(verdict);
  }
  const put = (some) => writeFiles(workspace, some);
  return {
    ...remit,
    intent,
    at,
    put,
    begin,
    report,
    perform,
    write: (path, content) => perform(fileAction("write", path), () => put({ [path]: content })),
    read: (path) => (existsSync(at(path)) ? readFileSync(at(path), "utf8") : undefined),
    tree: () => readTree(workspace),
    git: gitIn(workspace),
    changesOf: async ({ id }) => (await admin.ok.get(`/actions/${id}/changes`)).items,
    rollBack: (choices = {}) => admin.ok.post(`/intents/${intent.id}/rollback`, choices),
  };
}
