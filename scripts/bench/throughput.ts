import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import path from "node:path";
import Sqlite from "libsql";
import { apiCaller, type ApiCaller } from "../../lib/interfaces/cli/api-caller";
import { nodeClient, rawSockets, type LoadGenerator, type Script } from "./load";
import { median } from "./median";
import { setAnomalies, WITHOUT_HALTS } from "./set-anomalies";
import { startProcess } from "./start-process";
import { WorkGenerator } from "./work";

const SEED = 1;
const CONNECTIONS = 32;
const INTENTS_PER_AGENT = 8;
const ACTIONS_PER_CONNECTION = 1000;
const ROUNDS = 5;
const ROUND_SECONDS = 3;
const TARGET_SHARE = 0.08;

/** Gives each connection an agent of its own, with a few open intents and their actions. */
export async function prepareScripts(
  url: string,
  admin: ApiCaller,
  workspace: string,
  location: "local" | "remote",
): Promise<Script[]> {
  const work = new WorkGenerator(SEED);
  const scripts: Script[] = [];
  for (let connection = 0; connection < CONNECTIONS; connection++) {
    const { key = "" } = await admin("createAgent", {
      name: `agent ${connection}`,
      workspaces: [workspace],
      location,
    });
    const intents: string[] = [];
    while (intents.length < INTENTS_PER_AGENT) {
      intents.push((await apiCaller(url, key)("createIntent", { rawInput: work.request(), workspace })).id);
    }
    scripts.push(
      Array.from({ length: ACTIONS_PER_CONNECTION }, (_none, turn) => ({
        method: "POST",
        path: `/api/v1/intents/${intents[turn % intents.length]}/actions`,
        headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
        body: JSON.stringify(work.action()),
      })),
    );
  }
  return scripts;
}

/** Alternates between the two servers, after a round that warms them up. Prints and returns the median share. */
async function compare(
  name: string,
  load: LoadGenerator,
  { echoUrl, remitUrl, scripts }: { echoUrl: string; remitUrl: string; scripts: Script[] },
): Promise<number> {
  const rounds: { echoes: number; decisions: number }[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    // Each round starts further in, so that it does not replay the one before.
    const start = Math.floor((round * ACTIONS_PER_CONNECTION) / (ROUNDS + 1));
    const shifted = scripts.map((script) => [...script.slice(start), ...script.slice(0, start)]);
    const echoes = (await load(echoUrl, shifted, ROUND_SECONDS)) / ROUND_SECONDS;
    const decisions = (await load(remitUrl, shifted, ROUND_SECONDS)) / ROUND_SECONDS;
    if (round > 0) rounds.push({ echoes, decisions });
  }
  const share = median(rounds.map(({ echoes, decisions }) => decisions / echoes));
  const rate = (of: "echoes" | "decisions"): string => median(rounds.map((round) => round[of])).toFixed(0);
  console.log(`  ${share.toFixed(3)} with ${name}: ${rate("decisions")} against ${rate("echoes")} a second`);
  return share;
}

function countDecisions(database: string): number {
  const sqlite = new Sqlite(database);
  const [row] = sqlite.prepare(`SELECT COUNT(*) FROM "Action"`).raw().all() as [[number]];
  sqlite.close();
  return row[0];
}

/** Measures durable decisions a second as a share of a bare JSON echo. True if the target is met. */
export async function benchThroughput(scratch: string, workspace: string): Promise<boolean> {
  const dataDir = path.join(scratch, "data");
  const token = randomBytes(32).toString("hex");
  const settings = { REMIT_DATA_DIR: dataDir, REMIT_ADMIN_TOKEN: token };
  const remit = await startProcess(["bin/remit.cjs", "serve", "--port", "0"], settings);
  const echo = await startProcess(["scripts/bench/echo-server.mjs"]);
  try {
    const admin = apiCaller(remit.url, token);
    await setAnomalies(admin, WITHOUT_HALTS);
    const scripts = await prepareScripts(remit.url, admin, workspace, "local");
    const subjects = { echoUrl: echo.url, remitUrl: remit.url, scripts };
    console.log(`Durable decisions as a share of a bare JSON echo, at ${CONNECTIONS} connections:`);
    const share = await compare(`Node's HTTP client (target ${TARGET_SHARE})`, nodeClient, subjects);
    await compare("autocannon", rawSockets, subjects);
    if (!(await admin("verifyLog", {})).ok) throw new Error("The log does not verify");

    const database = path.join(dataDir, "remit.db");
    const decisions = countDecisions(database);
    const bytes = (statSync(database).size / decisions).toFixed(0);
    console.log(`The log verifies, with ${decisions} decisions at ${bytes} bytes each.`);
    return share >= TARGET_SHARE;
  } finally {
    await Promise.all([remit.stop(), echo.stop()]);
  }
}
