// Measures durable decisions a second as a share of a bare JSON echo. `docs/benchmarks.md` gives the method.
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import autocannon from "autocannon";
import { apiCaller, type ApiCaller } from "../../lib/interfaces/cli/api-caller";
import { startProcess } from "./start-process";
import { FOLDERS, WorkGenerator } from "./work";

const SEED = 1;
const CONNECTIONS = 32;
const INTENTS_PER_AGENT = 8;
const ACTIONS_PER_CONNECTION = 1000;
const ROUNDS = 5;
const ROUND_SECONDS = 4;
const TARGET_SHARE = 0.08;

type Script = autocannon.Request[];

/** Gives each connection an agent of its own, with a few open intents and their actions. */
async function prepareScripts(url: string, admin: ApiCaller, workspace: string): Promise<Script[]> {
  const work = new WorkGenerator(SEED);
  const scripts: Script[] = [];
  for (let connection = 0; connection < CONNECTIONS; connection++) {
    const { key = "" } = await admin("createAgent", { name: `agent ${connection}`, workspaces: [workspace] });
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

interface Round {
  answers: number;
  perSecond: number;
  latency: autocannon.Histogram;
}

/** Each round starts further into the scripts, so that it does not replay the one before. */
async function load(url: string, scripts: Script[], round: number): Promise<Round> {
  const offset = Math.floor((round * ACTIONS_PER_CONNECTION) / (ROUNDS + 1));
  const unused = scripts.map((script) => [...script.slice(offset), ...script.slice(0, offset)]);
  const result = await autocannon({
    url,
    connections: CONNECTIONS,
    duration: ROUND_SECONDS,
    setupClient: (client) => client.setRequests(structuredClone(unused.pop() ?? [])),
  });
  const failures = result.errors + result.non2xx;
  if (failures > 0) throw new Error(`${failures} requests to ${url} failed`);
  return { answers: result["2xx"], perSecond: result.requests.average, latency: result.latency };
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** Round 0 warms both servers up. Returns the median share, and how many decisions were acknowledged. */
async function compare(echoUrl: string, remitUrl: string, scripts: Script[]): Promise<[number, number]> {
  const shares: number[] = [];
  let acknowledged = 0;
  for (let round = 0; round <= ROUNDS; round++) {
    const echo = await load(echoUrl, scripts, round);
    const { answers, perSecond, latency } = await load(remitUrl, scripts, round);
    acknowledged += answers;
    if (round === 0) continue;
    shares.push(perSecond / echo.perSecond);
    console.log(
      `Round ${round}: ${perSecond.toFixed(0)} decisions/s (p50 ${latency.p50} ms, p99 ${latency.p99} ms), echo ${echo.perSecond.toFixed(0)}/s`,
    );
  }
  return [median(shares), acknowledged];
}

const scratch = mkdtempSync(path.join(tmpdir(), "remit-bench-"));
const [dataDir, workspace] = [path.join(scratch, "data"), path.join(scratch, "shop")];
for (const folder of FOLDERS) mkdirSync(path.join(workspace, folder), { recursive: true });
const token = randomBytes(32).toString("hex");
const settings = { REMIT_DATA_DIR: dataDir, REMIT_ADMIN_TOKEN: token };
const remit = await startProcess(["bin/remit.cjs", "serve", "--port", "0"], settings);
const echo = await startProcess(["scripts/bench/echo-server.mjs"]);
try {
  const admin = apiCaller(remit.url, token);
  const scripts = await prepareScripts(remit.url, admin, workspace);
  const before = (await admin("verifyLog", {})).events;
  const [share, acknowledged] = await compare(echo.url, remit.url, scripts);
  const { ok, events } = await admin("verifyLog", {});
  if (!ok || events - before < acknowledged) throw new Error("The log does not hold every decision");

  const bytes = statSync(path.join(dataDir, "remit.db")).size / acknowledged;
  console.log(`The log verifies, with ${acknowledged} decisions at ${bytes.toFixed(0)} bytes each.`);
  console.log(
    `Durable decisions as a share of a bare JSON echo, at ${CONNECTIONS} connections: ${share.toFixed(3)} (target ${TARGET_SHARE})`,
  );
  if (share < TARGET_SHARE) process.exitCode = 1;
} finally {
  await Promise.all([remit.stop(), echo.stop()]);
  rmSync(scratch, { recursive: true });
}
