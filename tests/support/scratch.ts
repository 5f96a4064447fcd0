import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

/** A new, empty folder. Whatever a test really executes is aimed only at one of these. */
export function scratchFolder() {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), "remit-test-")));
  return {
    root,
    at: (...names) => path.join(root, ...names),
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}
