import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import path from "node:path";
import { performance } from "node:perf_hooks";
import type { InputOf } from "../../lib/features/use-cases";
import { apiCaller } from "../../lib/interfaces/cli/api-caller";
import { startProcess } from "./start-process";

const SIZES = [100, 1000] as const;
/** Before the large plan, and again after it. */
const SMALL_RUNS = 3;
const TARGET = 12;
/** Fixed, since a checkpoint takes longer in a larger workspace, and that is not the scheduler's doing. */
const FILES = 20;

/** The steps that the one at `index` needs. Each writes file `index % FILES`, so it comes after that file's last writer. */
const SHAPES: Record<string, (index: number) => number[]> = {
  layers: (index) => [index - FILES, index - FILES - 1],
  chain: (index) => [index - 1],
  // All are ready at once and own nothing, so only the leases on what they write keep them apart.
  contended: () => [],
};

function stepsOf(shape: string, count: number): InputOf<"submitPlan">["steps"] {
  return Array.from({ length: count }, (_none, index) => {
    const file = `file-${shape === "contended" ? 0 : index % FILES}.txt`;
    return {
      id: `step-${index}`,
      needs: (SHAPES[shape]?.(index) ?? []).flatMap((needed) => (needed < 0 ? [] : `step-${needed}`)),
      owns: shape === "contended" ? [] : [file],
      actions: [{ type: "file_write", parameters: { path: file, content: `${index}` } }],
      check: { type: "file_read", parameters: { path: file } },
    };
  });
}

/** From sending a plan to a real server until it is sealed. */
export async function benchPlans(scratch: string): Promise<boolean> {
  const token = randomBytes(32).toString("hex");
  const env = { REMIT_DATA_DIR: path.join(scratch, "plans-data"), REMIT_ADMIN_TOKEN: token };
  const remit = await startProcess(["bin/remit.cjs", "serve", "--port", "0"], env);
  try {
    const { key = "" } = await apiCaller(remit.url, token)("createAgent", {
      name: "agent",
      workspaces: [scratch],
    });
    const agent = apiCaller(remit.url, key);
    async function timePlan(shape: string, count: number): Promise<number> {
      const workspace = path.join(scratch, `plan-${randomBytes(4).toString("hex")}`);
      mkdirSync(workspace);
      const intent = await agent("createIntent", { rawInput: "Tidy up the code", workspace });
      const start = performance.now();
      let plan = await agent("submitPlan", { id: intent.id, steps: stepsOf(shape, count) });
      while (plan.status === "running") plan = await agent("getPlan", { id: plan.id, wait: 20 });
      if (plan.status !== "sealed" || plan.progress.done !== count)
        throw new Error(`A plan ended ${plan.status}: ${plan.detail}`);
      return performance.now() - start;
    }

    /** The mean of several, since one is over too soon to even out a shared machine's noise. */
    async function timeSmallOnes(shape: string): Promise<number> {
      let total = 0;
      for (let run = 0; run < SMALL_RUNS; run++) total += await timePlan(shape, SIZES[0]);
      return total / SMALL_RUNS;
    }

    console.log("Plans, from submission to seal:");
    await timePlan("layers", SIZES[0]);
    let isMet = true;
    for (const shape of Object.keys(SHAPES)) {
      const before = await timeSmallOnes(shape);
      const large = await timePlan(shape, SIZES[1]);
      const small = (before + (await timeSmallOnes(shape))) / 2;
      const ratio = large / small;
      const seconds = (ms: number): string => (ms / 1000).toFixed(1);
      console.log(
        `  ${shape}: ${SIZES[1]} steps take ${ratio.toFixed(1)} times as long as ${SIZES[0]} (${seconds(large)} s against ${seconds(small)} s; target at most ${TARGET})`,
      );
      isMet &&= ratio <= TARGET;
    }
    return isMet;
  } finally {
    await remit.stop();
  }
}
