import { ancestorsOf } from "../../engine/ancestors-of";
import type { PathChange } from "../../platform/checkpoints/entry";

const makesFolder = ({ before, after }: PathChange): boolean =>
  after?.kind === "folder" && before?.kind !== "folder";
const removesFolder = ({ before, after }: PathChange): boolean =>
  before?.kind === "folder" && after?.kind !== "folder";

/** For each change, the indexes of the changes to the folders around it. */
function foldersAround(changes: readonly PathChange[]): number[][] {
  const indexOf = new Map(changes.map(({ path }, index) => [path, index]));
  return changes.map(({ path }) => ancestorsOf(path).flatMap((folder) => indexOf.get(folder) ?? []));
}

/**
 * The changes that can be made together, by their indexes in order. A chosen one brings the new folders that it
 * lies in, and is dropped if one of those is barred. A folder is removed only with all that it holds.
 */
export function chooseChanges(
  changes: readonly PathChange[],
  wanted: Iterable<number>,
  isBarred: (index: number) => boolean,
): number[] {
  const around = foldersAround(changes);
  const foldersThat = (index: number, test: (change: PathChange) => boolean): number[] =>
    (around[index] ?? []).filter((folder) => test(changes[folder] as PathChange));

  const chosen = new Set<number>();
  for (const index of wanted) {
    const needed = [index, ...foldersThat(index, makesFolder)];
    if (!needed.some(isBarred)) for (const each of needed) chosen.add(each);
  }
  const left = [...changes.keys()].filter((index) => !chosen.has(index));
  for (const index of left) for (const folder of foldersThat(index, removesFolder)) chosen.delete(folder);
  return [...chosen].sort((one, other) => one - other);
}
