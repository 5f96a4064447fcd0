// Runs the benchmarks that `docs/development.md` describes, or those named as arguments. It fails on a missed target.
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { benchBackTest } from "./back-test";
import { benchCheckpoints } from "./checkpoints";
import { benchDetectors } from "./detectors";
import { benchEngine } from "./engine";
import { benchFirewall } from "./firewall";
import { benchGateway } from "./gateway";
import { benchHook } from "./hook";
import { benchPlans } from "./plans";
import { benchReplay } from "./replay";
import { benchRules } from "./rules";
import { benchThroughput } from "./throughput";
import { FOLDERS } from "./work";

const BENCHMARKS = new Map([
  ["throughput", benchThroughput],
  ["detectors", benchDetectors],
  ["engine", benchEngine],
  ["gateway", benchGateway],
  ["firewall", benchFirewall],
  ["hook", benchHook],
  ["checkpoints", benchCheckpoints],
  ["rules", benchRules],
  ["plans", benchPlans],
  ["replay", benchReplay],
  ["back-test", benchBackTest],
]);

const named = process.argv.slice(2);
if (!named.every((name) => BENCHMARKS.has(name))) {
  console.error(`Usage: npm run bench -- [${[...BENCHMARKS.keys()].join(" | ")}]`);
  process.exit(2);
}

const scratch = mkdtempSync(path.join(tmpdir(), "remit-bench-"));
const workspace = path.join(scratch, "shop");
for (const folder of FOLDERS) mkdirSync(path.join(workspace, folder), { recursive: true });
try {
  for (const [name, bench] of BENCHMARKS) {
    if ((named.length === 0 || named.includes(name)) && !(await bench(scratch, workspace)))
      process.exitCode = 1;
  }
} finally {
  rmSync(scratch, { recursive: true });
}
