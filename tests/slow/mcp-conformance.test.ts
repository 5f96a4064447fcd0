import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { startConformingServer } from "../support/conforming-server";
import { startInstallation } from "../support/installation";
import { actionsOf } from "../support/mcp";
import { mcpProgram, startEverythingServer } from "../support/reference-servers";
import { PROJECT_ROOT } from "../support/remit-process";

const WITH_KEY = path.join(PROJECT_ROOT, "tests", "support", "with-agent-key.mjs");
const REBINDING = "dns-rebinding-protection localhost-host-rebinding-rejected";

/** Each check's status, by scenario and name. The suite's exit status only says whether all passed. */
async function runSuite(url, folder, key = "") {
  const args = ["--import", WITH_KEY, mcpProgram("conformance"), "server", "--url", url, "-o", folder];
  await new Promise((resolve) => execFile(process.execPath, args, { env: { REMIT_KEY: key } }, resolve));
  const checks = readdirSync(folder).flatMap((run) => {
    const scenario = run.replace(/^server-|-\d{4}-.*$/g, "");
    const found = JSON.parse(readFileSync(path.join(folder, run, "checks.json"), "utf8"));
    return found.map(({ id, status }) => [`${scenario} ${id}`, status]);
  });
  return Object.fromEntries(checks.filter(([, status]) => status !== "INFO"));
}

async function runBothWays(url) {
  const remit = await startInstallation();
  await remit.publish('mcp_tools: [{ tools: "sample/*", capabilities: mcp.read }]');
  const guarded = await remit.admin.ok.post("/mcp/upstreams", { name: "sample", url });
  const direct = await runSuite(url, remit.scratch.at("direct"));
  const through = await runSuite(guarded.url, remit.scratch.at("through"), remit.agent.secret);
  expect(direct[REBINDING]).toBe("FAILURE");
  expect(through).toEqual({ ...direct, [REBINDING]: "SUCCESS" });
  return { remit, statuses: Object.values(through) };
}

test("the reference server gets the same results through the firewall, and the DNS-rebinding check passes", async () => {
  const { statuses } = await runBothWays(await startEverythingServer());
  expect(statuses.filter((status) => status === "SUCCESS")).toHaveLength(14);
}, 180_000);

test("a server with all that the suite asks for passes every check through it, each call judged", async () => {
  const { remit, statuses } = await runBothWays(await startConformingServer());
  expect(statuses).toEqual(Array(40).fill("SUCCESS"));
  const actions = await actionsOf(remit);
  expect(actions.map(({ decision }) => decision)).toEqual(Array(12).fill("allow"));
  expect(actions.filter(({ result }) => result.ok)).toHaveLength(11);
}, 180_000);
