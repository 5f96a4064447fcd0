import { mkdirSync } from "node:fs";
import Sqlite from "libsql";
import { expect, onTestFinished } from "vitest";
import { publishWorldModel } from "@/lib/features/world-model/publish-world-model";
import { readConfig } from "@/lib/platform/config";
import { startServer } from "@/lib/server";
import { ADMIN_TOKEN, apiClient } from "./api-client";
import { scratchFolder } from "./scratch";

export const command = (text, extra = {}) => ({
  type: "command_execution",
  parameters: { command: text },
  ...extra,
});
export const fileAction = (access, path, content?, extra = {}) => ({
  type: `file_${access}`,
  parameters: { path, content },
  ...extra,
});
export const rulesOf = (verdict) => verdict.reasons.map((reason) => reason.rule);
export const problem = (status, code) => ({ status, body: { status, code } });

/**
 * A real server on a scratch data folder, with an admin, and a local agent that an engineer owns. When the
 * test ends, it checks that the server logged no fault that the test did not take, and that the log verifies.
 */
export async function startInstallation({ validators = [], env = {}, tampered = false } = {}) {
  const scratch = scratchFolder();
  const dataDir = scratch.at("data");
  const workspace = scratch.at("roots", "shop");
  mkdirSync(workspace, { recursive: true });
  const faults = [];
  let clockOffsetMs = 0;
  let people = 0;

  const start = (port) =>
    startServer(readConfig({ REMIT_DATA_DIR: dataDir, REMIT_ADMIN_TOKEN: ADMIN_TOKEN, ...env }, { port }), {
      panel: false,
      validators,
      now: () => new Date(Date.now() + clockOffsetMs),
      logger: { error: (message, cause) => faults.push(`${message}: ${cause}`) },
    });
  let server = await start("0");
  const { url } = server;
  // A kept connection would be dead after a restart.
  const as = (secret) => apiClient(url, secret, { connection: "close" });
  const admin = as(ADMIN_TOKEN);

  onTestFinished(async () => {
    try {
      expect(faults).toEqual([]);
      if (tampered) return;
      expect(await admin.ok.get("/audit/verify")).toMatchObject({ ok: true });
      const { items } = await admin.ok.get("/audit/events?limit=1000");
      expect(items.filter((event) => !event.readable)).toEqual([]);
    } finally {
      await server.close();
      scratch.remove();
    }
  });

  async function addPerson(role, name = `${role} ${++people}`) {
    const email = `${name.replaceAll(" ", "-")}@example.com`;
    const { token, ...person } = await admin.ok.post("/users", { name, email, role });
    return { ...person, ...as(token) };
  }

  async function addAgent(settings = {}) {
    const { key, ...registered } = await admin.ok.post("/agents", {
      name: "coder",
      workspaces: [scratch.at("roots")],
      ...settings,
    });
    const client = as(key);
    return {
      ...registered,
      ...client,
      open: (rawInput, extra = {}) => client.ok.post("/intents", { rawInput, workspace, ...extra }),
      act: (intent, action) => client.ok.post(`/intents/${intent.id}/actions`, action),
    };
  }

  /** Runs SQL on a connection of its own, as someone with access to the file could. */
  function sql(statement, ...values) {
    const sqlite = new Sqlite(`${dataDir}/remit.db`);
    try {
      sqlite.exec("PRAGMA busy_timeout=5000");
      const prepared = sqlite.prepare(statement);
      return /^select/i.test(statement) ? prepared.all(values) : prepared.run(values);
    } finally {
      sqlite.close();
    }
  }

  const owner = await addPerson("engineer", "owner");
  return {
    url,
    scratch,
    dataDir,
    workspace,
    admin,
    owner,
    agent: await addAgent({ ownerId: owner.id }),
    as,
    addPerson,
    addAgent,
    sql,
    services: () => server.runtime.services,
    takeFaults: () => faults.splice(0),
    passSeconds: (seconds) => (clockOffsetMs += seconds * 1000),
    eventCount: () => sql(`SELECT COUNT(*) AS count FROM "Event"`)[0].count,
    publish: (yaml, version = "2.0") =>
      server.runtime.services.writer.commit((tx) =>
        publishWorldModel(tx, `version: "${version}"\n${yaml}`, "system"),
      ),
    async restart(whileStopped = () => {}) {
      await server.close();
      whileStopped();
      server = await start(new URL(url).port);
    },
  };
}
