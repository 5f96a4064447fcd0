// The entry of dist/hook.cjs. Every way out of this process gives the client an answer, and no failure allows.
import { writeSync } from "node:fs";
import { codeOf, messageOf } from "../../../platform/errors";
import { denial, noObjection, plainRefusal, type Answer } from "./answers";
import { handleEvent } from "./handle-event";
import { planTime, readInvocation, USAGE, type Invocation } from "./invocation";
import { readPayload, type Payload } from "./read-payload";
import { senderOf } from "./surroundings";
import { watchClient } from "./watch-client";

const STDOUT = 1;
const STDERR = 2;

/** Clients run the tool after half a denial, so a full pipe is waited for. */
function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(`${text}\n`);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") process.exit(2);
    }
  }
}

function finish({ status, stdout, stderr }: Answer): never {
  if (stdout !== undefined) writeAll(STDOUT, stdout);
  if (stderr !== undefined) writeAll(STDERR, stderr);
  process.exit(status);
}

function answerToFailure({ client, moment }: Invocation, payload: Payload, cause: string): Answer {
  if (moment === "call") {
    const reason = `Remit could not check this call, so it is denied. Tell the user: ${cause}`;
    return senderOf(client, payload) === client ? denial(client, reason) : plainRefusal(reason);
  }
  // A prompt that is neither sent nor kept must not be acted on, since its constraints would not hold.
  if (moment === "prompt") return plainRefusal(`Remit could not take this prompt. ${cause}`);
  // What has happened cannot be stopped. Gemini CLI would take text on standard error for an answer.
  return {
    ...noObjection(client, moment),
    ...(client !== "gemini-cli" && { stderr: `Remit did not record this. ${cause}` }),
  };
}

export function runHook(args: string[]): void {
  if (args[0] === "--help" || args[0] === "-h") finish({ status: 0, stdout: USAGE });
  let invocation: Invocation;
  try {
    invocation = readInvocation(args);
  } catch (error) {
    finish(plainRefusal(messageOf(error)));
  }

  const { client, event, moment } = invocation;
  let payload: Payload = {};
  const fail = (error: unknown): never => finish(answerToFailure(invocation, payload, messageOf(error)));
  process.on("uncaughtException", fail);
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"])
    process.on(signal, () => fail("The hook was stopped."));

  async function respond(): Promise<Answer> {
    const { holdSeconds, deadlineSeconds } = planTime(invocation, process.env.REMIT_HOLD_SECONDS);
    const tooLate = "No answer came before the client's timeout. Run `remit doctor`.";
    setTimeout(() => fail(tooLate), (deadlineSeconds - process.uptime()) * 1000);
    if (moment === "call") watchClient(invocation, () => fail("Its client has gone."));
    payload = await readPayload();
    return moment
      ? handleEvent({ client, event, moment, payload, holdSeconds })
      : noObjection(client, moment);
  }
  respond().then(finish, fail);
}
