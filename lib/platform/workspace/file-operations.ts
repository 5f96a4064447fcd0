import { constants } from "node:fs";
import { lstat, mkdir, open, rmdir, unlink, type FileHandle } from "node:fs/promises";
import path from "node:path";
import { BoundedOutput } from "./bounded-output";
import type { OperationOf, Outcome, RunLimits } from "./workspace-host";

/** A link swapped in since the path was judged is not followed, and a pipe does not block the open. */
const GUARDED = constants.O_NOFOLLOW | constants.O_NONBLOCK;

async function withRegularFile(
  file: string,
  flags: number,
  work: (handle: FileHandle) => Promise<Outcome>,
): Promise<Outcome> {
  const handle = await open(file, flags | GUARDED);
  try {
    if (!(await handle.stat()).isFile()) return { ok: false, output: `${file} is not a regular file.` };
    return await work(handle);
  } finally {
    await handle.close();
  }
}

export function readFile(
  operation: OperationOf<"read">,
  limits: Pick<RunLimits, "outputBytes">,
): Promise<Outcome> {
  return withRegularFile(operation.path, constants.O_RDONLY, async (handle) => {
    const output = new BoundedOutput(limits.outputBytes);
    for await (const chunk of handle.createReadStream({ end: limits.outputBytes, autoClose: false })) {
      output.add(chunk as Buffer);
    }
    return { ok: true, output: output.text() };
  });
}

export async function writeFile(operation: OperationOf<"write">): Promise<Outcome> {
  await mkdir(path.dirname(operation.path), { recursive: true });
  return withRegularFile(operation.path, constants.O_WRONLY | constants.O_CREAT, async (handle) => {
    await handle.truncate();
    await handle.writeFile(operation.content);
    await handle.datasync();
    return { ok: true };
  });
}

/** Deletes a file, a link or an empty folder: one path was judged, not all that a folder holds. */
export async function deleteFile(operation: OperationOf<"delete">): Promise<Outcome> {
  const remove = (await lstat(operation.path)).isDirectory() ? rmdir : unlink;
  await remove(operation.path);
  return { ok: true };
}
