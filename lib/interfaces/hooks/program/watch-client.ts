import { writeSync } from "node:fs";
import { codeOf } from "../../../platform/errors";
import type { Invocation } from "./invocation";

const EVERY_MS = 1000;
const STDERR = 2;

function isUnread(): boolean {
  try {
    writeSync(STDERR, " ");
    return false;
  } catch (error) {
    return codeOf(error) === "EPIPE";
  }
}

/**
 * Several clients start a hook in a process group of its own, so that it gets no signal when they are killed.
 * Under the shell of an installed command its parent lives on too, and only a broken pipe tells.
 */
export function watchClient({ client, timeoutSeconds }: Invocation, onGone: () => void): void {
  const parent = process.ppid;
  // Gemini CLI would read standard error as an answer.
  const probes = timeoutSeconds !== undefined && client !== "gemini-cli";
  setInterval(() => {
    if (process.ppid !== parent || (probes && isUnread())) onGone();
  }, EVERY_MS);
}
