import { randomBytes } from "node:crypto";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ANOMALY_KINDS } from "../../lib/engine/anomalies/kinds";
import { apiCaller, type ApiCaller } from "../../lib/interfaces/cli/api-caller";
import { nodeClient, type Script } from "./load";
import { median } from "./median";
import { setAnomalies, WITHOUT_HALTS } from "./set-anomalies";
import { startProcess, type ServerProcess } from "./start-process";
import { prepareScripts } from "./throughput";

const ROUNDS = 15;
/** Longer than the watcher waits to write, so that each round pays for that too. */
const ROUND_SECONDS = 4;
const TARGET_COST = 0.1;
const ALL_OFF = Object.fromEntries(ANOMALY_KINDS.map((kind) => [kind, "off"]));

interface Subject {
  url: string;
  admin: ApiCaller;
  scripts: Script[];
}

async function rateOf({ url, scripts }: Subject, round: number): Promise<number> {
  const start = round * 61;
  const shifted = scripts.map((script) => [...script.slice(start), ...script.slice(0, start)]);
  const rate = (await nodeClient(url, shifted, ROUND_SECONDS)) / ROUND_SECONDS;
  // What one server has left to write must not slow the other.
  await sleep(2200);
  return rate;
}

/** Gives the same decisions to a server with every detector, and to one with none. True if the target is met. */
export async function benchDetectors(scratch: string, workspace: string): Promise<boolean> {
  const started: ServerProcess[] = [];
  async function start(name: string, anomalies: object): Promise<Subject> {
    const token = randomBytes(32).toString("hex");
    const settings = { REMIT_DATA_DIR: path.join(scratch, name), REMIT_ADMIN_TOKEN: token };
    const server = await startProcess(["bin/remit.cjs", "serve", "--port", "0"], settings);
    started.push(server);
    const { url } = server;
    const admin = apiCaller(url, token);
    await setAnomalies(admin, anomalies);
    // A remote agent's decision takes no checkpoint, which would hide the cost.
    return { url, admin, scripts: await prepareScripts(url, admin, workspace, "remote") };
  }

  try {
    const [on, off] = [await start("detectors-on", WITHOUT_HALTS), await start("detectors-off", ALL_OFF)];
    const rounds: { watched: number; bare: number }[] = [];
    for (let round = 0; round <= ROUNDS; round++) {
      const rates = { watched: await rateOf(on, round), bare: await rateOf(off, round) };
      if (round > 0) rounds.push(rates);
    }
    const cost = 1 - median(rounds.map(({ watched, bare }) => watched / bare));
    const rate = (of: "watched" | "bare"): string => median(rounds.map((each) => each[of])).toFixed(0);
    console.log(
      `The detectors cost ${cost.toFixed(3)} of the decisions (target under ${TARGET_COST}): ${rate("watched")} against ${rate("bare")} a second`,
    );
    const [latest] = (await on.admin("listAnomalies", { limit: 1 })).items;
    if (!latest) throw new Error("The detectors found nothing, and so were not at work");
    return cost < TARGET_COST;
  } finally {
    await Promise.all(started.map((server) => server.stop()));
  }
}
