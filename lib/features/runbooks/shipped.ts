import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { LRUCache } from "lru-cache";
import { loadRunbook, type Loading } from "../../engine/runbooks/load-runbook";
import { PACKAGE_ROOT } from "../../platform/package-root";

const folders = new Map<string, ReadonlyMap<string, string>>();

/** By name, without `.yaml`. */
function textsIn(folder: string): ReadonlyMap<string, string> {
  const at = path.join(PACKAGE_ROOT, folder);
  const read = (file: string): [string, string] => [
    path.basename(file, ".yaml"),
    readFileSync(path.join(at, file), "utf8"),
  ];
  const texts =
    folders.get(folder) ??
    new Map(
      readdirSync(at)
        .filter((file) => file.endsWith(".yaml"))
        .map(read),
    );
  folders.set(folder, texts);
  return texts;
}

export const shippedTexts = (): ReadonlyMap<string, string> => textsIn("runbooks");

const recent = new LRUCache<string, Loading>({
  maxSize: 5_000_000,
  sizeCalculation: (_loading, text) => text.length + 1,
  memoMethod: (text) => loadRunbook(text, textsIn("runbooks/shared")),
});

/** Loads any runbook, with the shipped parts that it includes. The result is shared: never change it. */
export const load = (text: string): Loading => recent.memo(text);
