import { mkdirSync } from "node:fs";
import Sqlite from "libsql";
import { ADMIN_TOKEN, apiClient } from "../../tests/support/api-client";
import { serveRemit } from "../../tests/support/remit-process";
import { scratchFolder } from "../../tests/support/scratch";

/** A remote agent's root. Nothing is ever run there. */
export const SHOP = "/srv/shop";

export const command = (text, extra = {}) => ({
  type: "command_execution",
  parameters: { command: text },
  ...extra,
});
export const file = (access, path, content?) => ({ type: `file_${access}`, parameters: { path, content } });

/** `remit serve` on a scratch data folder. `REMIT_TEST_BIN` names an installed copy to run instead. */
export async function startRemit({ firstStart = false } = {}) {
  const scratch = scratchFolder();
  const workspace = scratch.at("shop");
  mkdirSync(workspace);
  const env = { REMIT_DATA_DIR: scratch.at("data"), ...(!firstStart && { REMIT_ADMIN_TOKEN: ADMIN_TOKEN }) };
  const server = await serveRemit(env, { bin: process.env.REMIT_TEST_BIN || undefined, cwd: scratch.root });
  const as = (secret) => apiClient(server.url, secret, { connection: "close" });
  const admin = as(ADMIN_TOKEN);

  function asAgent(key, root) {
    const client = as(key);
    return {
      ...client,
      open: (rawInput, extra = {}) => client.ok.post("/intents", { rawInput, workspace: root, ...extra }),
      act: (intent, action) => client.ok.post(`/intents/${intent.id}/actions`, action),
    };
  }

  return {
    url: server.url,
    setupUrl: server.setupUrl,
    workspace,
    admin,
    as,
    asAgent,
    async addPerson(role, name = role[0].toUpperCase() + role.slice(1)) {
      const email = `${name.toLowerCase().replace(/\W+/g, "-")}@example.com`;
      const { token, ...person } = await admin.ok.post("/users", { name, email, role });
      return { ...person, ...as(token) };
    },
    async addAgent(settings = {}) {
      const { key, ...agent } = await admin.ok.post("/agents", {
        name: "shop-agent",
        workspaces: [SHOP],
        location: "remote",
        ...settings,
      });
      return { ...agent, ...asAgent(key, agent.workspaces[0]) };
    },
    /** Changes the scratch database behind the server's back. */
    sql(statement, ...values) {
      const sqlite = new Sqlite(scratch.at("data", "remit.db"));
      try {
        sqlite.exec("PRAGMA busy_timeout=5000");
        return sqlite.prepare(statement).run(values);
      } finally {
        sqlite.close();
      }
    },
    /** Returns what the server printed to standard error. */
    async stop() {
      const { stderr } = await server.stop();
      scratch.remove();
      return stderr;
    },
  };
}

/** Goes through next-auth as the form does, without drawing the form. */
export async function signInWithToken(context, token) {
  const { csrfToken } = await (await context.request.get("/api/auth/csrf")).json();
  const answer = await context.request.post("/api/auth/callback/credentials", {
    form: { csrfToken, token, json: "true" },
  });
  if (!answer.ok()) throw new Error(`Signing in failed: ${await answer.text()}`);
}

/** Waits until the page has its content and React has attached every control. */
export async function ready(page) {
  await page.waitForFunction(() => {
    const loading = document.querySelector("[aria-label=Loading]");
    return (
      !loading &&
      document.querySelector("h1") &&
      [...document.querySelectorAll("h1, button, select")].every((element) =>
        Object.keys(element).some((key) => key.startsWith("__reactFiber")),
      )
    );
  });
}

export async function visit(page, address) {
  await page.goto(address);
  await ready(page);
}
