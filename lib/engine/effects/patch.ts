import type { FileAccess } from "./effect";

export interface PatchedFile {
  access: FileAccess;
  path: string;
}

const ENVELOPE_HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to): /;

/** The files that a unified diff or an `apply_patch` envelope changes, less `strip` leading folders of a diff's. */
export function patchedFiles(patch: string, strip = 1): PatchedFile[] {
  const files: PatchedFile[] = [];
  let previous = "";
  for (const line of patch.split("\n")) {
    const header = ENVELOPE_HEADER.exec(line);
    if (header) {
      const moved = header[1] === "Move to" ? files.at(-1) : undefined;
      if (moved) moved.access = "delete";
      const path = line.slice(header[0].length).trim();
      files.push({ access: header[1] === "Delete File" ? "delete" : "write", path });
    } else if (line.startsWith("+++ ") && previous.startsWith("--- ")) {
      const deleted = line.startsWith("+++ /dev/null");
      files.push({ access: deleted ? "delete" : "write", path: diffPath(deleted ? previous : line, strip) });
    } else if (line.startsWith("rename to ") && previous.startsWith("rename from ")) {
      files.push({ access: "delete", path: previous.slice("rename from ".length) });
      files.push({ access: "write", path: line.slice("rename to ".length) });
    }
    previous = line;
  }
  return files;
}

function diffPath(line: string, strip: number): string {
  const segments = (line.slice(4).split("\t")[0] ?? "").trim().split("/");
  return segments.slice(Math.min(strip, segments.length - 1)).join("/");
}
