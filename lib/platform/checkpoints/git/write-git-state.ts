import { renameSync, rmSync, writeFileSync } from "node:fs";
import { codeOf } from "../../errors";
import { besidePath } from "../../workspace/open-folder";
import { readContent } from "../content";
import type { Entry } from "../entry";
import type { ObjectStore } from "../object-store";
import { readWholeFile } from "../read-file";
import { takeOwnerOf } from "../write-entry";
import { gitFile, MAX_GIT_FILE_BYTES, readGitText, readPackedRefs, type Repository } from "./repository";

/** Replaces a file as git does, through its lock file. A lock with this very content is one that a crash left. */
function replaceUnderLock(file: string, bytes: Buffer): Promise<void> {
  return besidePath(
    file,
    (folder, name) => {
      const lock = folder.at(`${name}.lock`);
      try {
        writeFileSync(lock, bytes, { flag: "wx", flush: true });
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
        if (!readWholeFile(lock, MAX_GIT_FILE_BYTES)?.equals(bytes))
          throw new Error(`git holds ${name}.lock`, { cause: error });
      }
      takeOwnerOf(folder, lock);
      renameSync(lock, folder.at(name));
    },
    { create: true },
  );
}

async function unpack(repository: Repository, name: string): Promise<void> {
  if (!readPackedRefs(repository).has(name)) return;
  const file = `${repository.common}/packed-refs`;
  // A line that starts with `^` belongs to the tag before it.
  const records = readGitText(file).split(/(?<=\n)(?!\^)/);
  await replaceUnderLock(
    file,
    Buffer.from(records.filter((record) => !record.includes(` ${name}\n`)).join("")),
  );
}

/** Sets or removes a branch, a tag, HEAD, the index or the stashes. Objects and reflogs are left alone. */
export async function writeGitState(
  store: ObjectStore,
  repository: Repository,
  name: string,
  entry: Entry | null,
): Promise<void> {
  const file = gitFile(repository, name);
  if (entry?.kind === "ref") return replaceUnderLock(file, Buffer.from(`${entry.value}\n`));
  if (entry?.kind === "index") return replaceUnderLock(file, readContent(store, entry));
  await unpack(repository, name);
  // These would go on to shape the next commit's message.
  const notes = name.endsWith("_HEAD") ? ["MERGE_MSG", "MERGE_MODE"] : [];
  await besidePath(
    file,
    (folder, last) => [...notes, last].forEach((each) => rmSync(folder.at(each), { force: true })),
    { create: true },
  );
}
