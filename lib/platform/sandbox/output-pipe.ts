import { closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";
import { runProgram } from "./scratch";

export interface OutputPipe {
  /** For the command to write to. */
  fd: number;
  /** Call it once the command has ended, or failed to start. It resolves when all has been read. */
  drain(): Promise<void>;
}

/** A real pipe. Node's own are sockets, on which a script's `> /dev/stderr` fails. */
export async function openOutputPipe(file: string, onOutput: (chunk: Buffer) => void): Promise<OutputPipe> {
  await runProgram("mkfifo", [file]);
  const reader = new Socket({
    fd: openSync(file, constants.O_RDONLY | constants.O_NONBLOCK),
    writable: false,
  });
  const fd = openSync(file, constants.O_WRONLY);
  const closed = new Promise<void>((resolve) => reader.on("close", () => resolve()));
  reader.on("data", onOutput).on("error", () => undefined);
  return {
    fd,
    drain() {
      closeSync(fd);
      return closed;
    },
  };
}
