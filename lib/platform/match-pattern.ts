import { once } from "node:events";
import { Worker } from "node:worker_threads";

/** The time limit is set inside the thread, so that a slow start on a busy machine does not count. */
const MATCHER = `
const { parentPort, workerData } = require("node:worker_threads");
try {
  const options = { timeout: workerData.timeoutMs };
  parentPort.postMessage(require("node:vm").runInNewContext("pattern.test(text)", workerData, options));
} catch {
  parentPort.postMessage(undefined);
}`;

/** Tries someone else's pattern in a thread of its own. Gives nothing if it backtracks for too long. */
export async function matchPattern(
  pattern: RegExp,
  text: string,
  timeoutMs: number,
): Promise<boolean | undefined> {
  const worker = new Worker(MATCHER, { eval: true, execArgv: [], workerData: { pattern, text, timeoutMs } });
  const [matches] = (await once(worker, "message")) as [boolean | undefined];
  return matches;
}
