import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import path from "node:path";
import { apiCaller } from "../../lib/interfaces/cli/api-caller";
import { median } from "./median";
import { startProcess } from "./start-process";

const WARM_UP = 30;
const ROUNDS = 200;
const TARGET_RATIO = 1.8;

/** From its start to its exit. A process that says anything has not simply allowed the call. */
function timeProcess(args: string[], env: object, input: string): number {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, {
    env: env as NodeJS.ProcessEnv,
    input,
    encoding: "utf8",
  });
  const elapsed = performance.now() - start;
  if (status !== 0 || stdout !== "" || stderr !== "")
    throw new Error(`${args.join(" ")} failed: ${stdout}${stderr}`);
  return elapsed;
}

/** Measures a whole hook process that allows a read-only command, against `node -e 0`. True if the target is met. */
export async function benchHook(scratch: string, workspace: string): Promise<boolean> {
  const token = randomBytes(32).toString("hex");
  const settings = { REMIT_DATA_DIR: path.join(scratch, "hook-data"), REMIT_ADMIN_TOKEN: token };
  const remit = await startProcess(["bin/remit.cjs", "serve", "--port", "0"], settings);
  try {
    const { key = "" } = await apiCaller(remit.url, token)("createAgent", {
      name: "agent",
      workspaces: [workspace],
    });
    const env = { REMIT_URL: remit.url, REMIT_KEY: key, HOME: scratch };
    const hook = (event: string, members: object): number =>
      timeProcess(
        ["bin/remit.cjs", "hook", "claude-code", event],
        env,
        JSON.stringify({ session_id: "bench", cwd: workspace, ...members }),
      );
    hook("UserPromptSubmit", { prompt: "Fix the failing tests, but don't touch migrations/" });

    const rounds = Array.from({ length: WARM_UP + ROUNDS }, (_none, round) => ({
      bare: timeProcess(["-e", "0"], {}, ""),
      hook: hook("PreToolUse", {
        tool_name: "Bash",
        tool_input: { command: "git status --short" },
        tool_use_id: `call-${round}`,
      }),
    })).slice(WARM_UP);
    const bareMs = median(rounds.map((round) => round.bare));
    const hookMs = median(rounds.map((round) => round.hook));
    const ratio = hookMs / bareMs;
    console.log(
      `A hook that allows a read-only command takes ${hookMs.toFixed(1)} ms, and node -e 0 takes ${bareMs.toFixed(1)} ms: ` +
        `${ratio.toFixed(2)} times as long (target: at most ${TARGET_RATIO}).`,
    );
    return ratio <= TARGET_RATIO;
  } finally {
    await remit.stop();
  }
}
