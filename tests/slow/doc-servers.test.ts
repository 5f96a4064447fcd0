// The manual's examples that start a server, beside a real PostgreSQL or Prometheus.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { ensurePrometheus } from "@/scripts/ensure-prometheus";
import { ADMIN_TOKEN } from "../support/api-client";
import { callersOf } from "../support/callers";
import { example, filledIn } from "../support/docs/pages";
import { shellOn } from "../support/docs/shell";
import { freePort } from "../support/free-port";
import { startInstallation } from "../support/installation";
import { startPostgres } from "../support/postgres";
import { PROJECT_ROOT } from "../support/remit-process";
import { scratchFolder } from "../support/scratch";

const DATABASE_URL = "postgresql://remit:PASSWORD@db.example.com/remit";
const ON_ANY_PORT = { "remit serve": "remit serve --port 0" };
const RUNNING = /running at (\S+)\n/;

const until = (look) => expect.poll(look, { timeout: 30_000 });

/** A machine on which no server runs yet. */
function bareMachine() {
  const scratch = scratchFolder();
  onTestFinished(scratch.remove);
  const [workspace, dataDir] = [scratch.at("here"), scratch.at("data")];
  mkdirSync(workspace);
  return { scratch, ...shellOn({ url: "", scratch, workspace, dataDir }, { secret: "" }) };
}

async function adminOf(terminal) {
  const [, url] = await terminal.waitFor(RUNNING);
  return callersOf(url).admin;
}

/** With the role that the examples take as given, which has no right of its own. */
async function postgresWithRole() {
  const postgres = await startPostgres();
  onTestFinished(postgres.stop);
  await postgres.query("postgres", `CREATE ROLE remit LOGIN PASSWORD '${postgres.password}'`);
  const env = { ...postgres.toolSettings, REMIT_ADMIN_TOKEN: ADMIN_TOKEN };
  return { url: postgres.urlOf("remit", "remit"), env };
}

test("`npm start` serves the panel", async () => {
  const [first] = example("../README", "npm start").split("\n");
  const terminal = bareMachine().start(`cd "$CHECKOUT"; ${first}`, {
    "npm start": "npm start -- --port 0",
    "http://127.0.0.1:7340": "",
  });
  const [link] = await terminal.waitFor(/\S+\/setup\?token=\S+(?=\n)/);
  expect(await (await fetch(link)).text()).toContain("<form");
});

test("a watched file", async () => {
  const remit = await startInstallation();
  const file = remit.scratch.at("model.yaml");
  const admin = await adminOf(
    shellOn(remit, remit.admin).start(
      example("operating", "REMIT_WORLD_MODEL_FILE"),
      { "/etc/remit/model.yaml": file, ...ON_ANY_PORT },
      { REMIT_DATA_DIR: remit.scratch.at("watching"), REMIT_ADMIN_TOKEN: ADMIN_TOKEN },
    ),
  );
  const state = async () => (await admin.ok.get("/world-model/sync")).file.state;
  await until(state).toBe("in_force");
  writeFileSync(file, readFileSync(file, "utf8").replace(/(?<=backoff_seconds: )[\d.]+/, "7"));
  await until(state).toBe("pending");
});

test("two instances on one database", async () => {
  const { scratch, start } = bareMachine();
  const postgres = await postgresWithRole();
  const ports = [await freePort(), await freePort()];
  const terminal = start(
    example("instances", "createdb"),
    {
      [DATABASE_URL]: postgres.url,
      "/srv/remit": scratch.at("shared"),
      "https://remit.example.com": "https://remit.invalid",
      "--port 7341": `--port ${ports[0]}`,
      "--port 7342": `--port ${ports[1]}`,
    },
    postgres.env,
  );
  await terminal.waitFor(/running at [^]*running at /);
  const [one, other] = ports.map((port) => callersOf(`http://127.0.0.1:${port}`).admin);
  const { id } = await one.ok.post("/teams", { name: "Payments", memberIds: [] });
  expect(await other.ok.get(`/teams/${id}`)).toMatchObject({ name: "Payments" });
});

test("moving to PostgreSQL, and going back", { timeout: 180_000 }, async () => {
  const { scratch, run, start } = bareMachine();
  const postgres = await postgresWithRole();

  /** Adds a team to the server that this starts, stops it, and gives all teams' names. */
  async function addTeam(terminal, name) {
    const admin = await adminOf(terminal);
    await admin.ok.post("/teams", { name, memberIds: [] });
    const { items } = await admin.ok.get("/teams");
    expect(await admin.ok.get("/audit/verify")).toMatchObject({ ok: true });
    await terminal.stop();
    return items.map((team) => team.name).sort();
  }

  await addTeam(start("remit serve", ON_ANY_PORT, postgres.env), "a");
  const moving = example("moving", "remit migrate");
  const moved = start(moving, { [DATABASE_URL]: postgres.url, ...ON_ANY_PORT }, postgres.env);
  expect(await addTeam(moved, "b")).toEqual(["a", "b"]);

  const back = scratch.at("back");
  await run(
    example("moving", "remit restore"),
    { "/mnt/backups": scratch.root, "/var/lib/remit-sqlite": back },
    { REMIT_DATABASE_URL: postgres.url },
  );
  const restored = start("remit serve", ON_ANY_PORT, { ...postgres.env, REMIT_DATA_DIR: back });
  expect(await addTeam(restored, "c")).toEqual(["a", "b", "c"]);
});

test("Prometheus scrapes two servers, and evaluates the shipped alerts", { timeout: 180_000 }, async () => {
  const PROMETHEUS = ensurePrometheus();
  const token = "a-metrics-token-0123456789abcdef01";
  const env = { REMIT_METRICS_TOKEN: token };
  const [one, other] = [await startInstallation({ env }), await startInstallation({ env })];
  const { scratch, start } = bareMachine();
  writeFileSync(scratch.at("token"), `${token}\n`);
  copyFileSync(`${PROJECT_ROOT}/deploy/alerts.yaml`, scratch.at("alerts.yaml"));
  const settings = filledIn(example("deploying", "scrape_configs"), {
    "/etc/prometheus/remit-token": scratch.at("token"),
    "remit-1:7340": new URL(one.url).host,
    "remit-2:7340": new URL(other.url).host,
  });
  writeFileSync(
    scratch.at("settings.yaml"),
    `${settings}global: { scrape_interval: 1s, evaluation_interval: 1s }\n`,
  );
  const address = `127.0.0.1:${await freePort()}`;
  const flags = `--config.file=../settings.yaml --storage.tsdb.path=series --web.listen-address=${address}`;
  await start(`"$PROMETHEUS" ${flags}`, {}, { PROMETHEUS }).waitFor(/ready to receive web requests/);

  const ask = async (path) => (await (await fetch(`http://${address}/api/v1/${path}`)).json()).data;
  await until(async () => (await ask("query?query=sum(remit_ready)")).result[0]?.value[1]).toBe("2");
  const names = readFileSync(scratch.at("alerts.yaml"), "utf8").match(/(?<=alert: )\w+/g);
  await until(async () => (await ask("rules")).groups[0].rules).toMatchObject(
    names.map((name) => ({ name, health: "ok", state: "inactive" })),
  );
});
