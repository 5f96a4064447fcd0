import { z } from "zod";
import { REPLAY_LIMITS } from "../../../engine/replay/limits";
import { CommandError } from "../../../platform/errors";
import { RemitClientError } from "../../sdk/client-error";
import { exchange, send } from "../../sdk/transport";
import { ApiCallError, COMMAND_CALL_SECONDS } from "../api-caller";
import { findCaller } from "../everyday/find-caller";
import type { Verb } from "../everyday/run-verb";
import { escapeUnseen, forTerminal, print } from "../output";
import { readChunks } from "../read-lines";

const { traceBytes } = REPLAY_LIMITS;
/** The longest runs take a while to read and to write. */
const FILE_SECONDS = 10 * COMMAND_CALL_SECONDS;

/** Nothing is written until all of it has come. Escaping changes no value, and keeps a terminal from acting on one. */
export async function exportRun(id: string, format: string): Promise<void> {
  const request = {
    method: "GET",
    path: "/runs/:id/export",
    input: { id, format },
    seconds: FILE_SECONDS,
  } as const;
  try {
    const text = await exchange(findCaller(process.env), request, (body, { headers }) =>
      headers.has("content-disposition") ? body : undefined,
    );
    await print(text.trimEnd().split("\n").map(escapeUnseen));
  } catch (error) {
    if (!(error instanceof RemitClientError)) throw error;
    throw new CommandError(forTerminal(error.message), new ApiCallError(error).exitCode);
  }
}

export const importRun: Verb<{ file: string }> = async ({ url }, { file }) => {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of readChunks(file)) {
    if ((size += chunk.length) > traceBytes)
      throw new CommandError(`${file} is larger than ${traceBytes} bytes.`, 2);
    chunks.push(chunk);
  }
  const request = { method: "POST", path: "/runs/import", input: {}, seconds: FILE_SECONDS } as const;
  const answer = await send(
    findCaller(process.env),
    { ...request, file: Buffer.concat(chunks) },
    z.looseObject({ id: z.string() }),
  );
  return { answer, lines: () => [forTerminal(`Imported as ${url}/runs/${answer.id}`)] };
};
