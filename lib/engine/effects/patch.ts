import type { FileAccess } from "./effect";
import { LOCAL_DATA } from "./marks";

interface PatchedFile {
  access: FileAccess;
  path: string;
}

/** Stands for what `git diff` prints of work that is in no commit. Applying it in reverse discards that work. */
export const UNCOMMITTED_DIFF: string = `${LOCAL_DATA}uncommitted-changes`;

const ENVELOPE_HEADER = /^\s*\*\*\* (Add File|Update File|Delete File|Move to):/;
const ENVELOPE_MARK = /^\*\*\* (?:Begin Patch|End Patch|End of File)\s*$/;
const GIT_HEADER = "diff --git ";
const RENAME_OR_COPY = /^(?:rename from|rename to|copy to) /;

/** The files that a unified diff or an `apply_patch` envelope changes, less `strip` leading folders of a diff's. */
export function patchedFiles(patch: string, strip = 1): PatchedFile[] {
  const files: PatchedFile[] = [];
  let previous = "";
  for (const line of patch.split("\n")) {
    const header = ENVELOPE_HEADER.exec(line);
    const renaming = RENAME_OR_COPY.exec(line)?.[0];
    if (header) {
      const moved = header[1] === "Move to" ? files.at(-1) : undefined;
      if (moved) moved.access = "delete";
      const path = line.slice(header[0].length).trim();
      files.push({ access: header[1] === "Delete File" ? "delete" : "write", path });
    } else if (line.startsWith("+++ ") && previous.startsWith("--- ")) {
      const deleted = line.startsWith("+++ /dev/null");
      const path = diffPath((deleted ? previous : line).slice(4), strip);
      files.push({ access: deleted ? "delete" : "write", path });
    } else if (renaming !== undefined) {
      const path = diffPath(line.slice(renaming.length), 0);
      files.push({ access: renaming === "rename from " ? "delete" : "write", path });
    } else if (previous.startsWith(GIT_HEADER) && !line.startsWith("similarity ")) {
      // Empty files, binary files and changes of mode are named nowhere else. The header has the name twice.
      const names = previous.slice(GIT_HEADER.length).trim();
      const path = diffPath(names.slice(Math.ceil(names.length / 2)), strip);
      files.push({ access: line.startsWith("deleted file") ? "delete" : "write", path });
    }
    previous = line;
  }
  return files;
}

/** An envelope with a header that is not known may name a file in a way that is not seen. */
export function hasUnknownHeader(patch: string): boolean {
  return patch
    .split("\n")
    .some((line) => line.startsWith("***") && !ENVELOPE_HEADER.test(line) && !ENVELOPE_MARK.test(line));
}

/** For people: the files that a patch names, on one line. */
export function patchedPaths(patch: string): string {
  return [...new Set(patchedFiles(patch).map(({ path }) => path))].join(", ");
}

function diffPath(field: string, strip: number): string {
  const name = (field.split("\t")[0] ?? "").trim();
  const segments = (name.startsWith('"') ? name.slice(1, -1) : name).split("/");
  return segments.slice(Math.min(strip, segments.length - 1)).join("/");
}
