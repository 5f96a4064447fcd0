import { vi } from "vitest";
import { buildProgram } from "@/lib/interfaces/cli/main";
import { CommandError } from "@/lib/platform/errors";

/** Runs a command in this process, as starting one for each would take most of the time. */
export async function runHere(env, ...args) {
  let stdout = "";
  const write = vi.spyOn(process.stdout, "write").mockImplementation((text) => ((stdout += text), true));
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  try {
    await buildProgram().parseAsync(args, { from: "user" });
    return { status: 0, stdout };
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    return { status: error.exitCode, stdout, message: error.message };
  } finally {
    write.mockRestore();
    vi.unstubAllEnvs();
  }
}

export function terminalOf(url, { secret }) {
  const run = (...args) => runHere({ REMIT_URL: url, REMIT_KEY: secret }, ...args);
  const text = async (...args) => (await run(...args)).stdout;
  return { run, text, json: async (...args) => JSON.parse(await text(...args, "--json")) };
}
