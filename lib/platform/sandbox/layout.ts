import { lstat, mkdir } from "node:fs/promises";
import path from "node:path";
import { liesIn, realPathOf } from "./paths";
import type { Confinement, Mount } from "./sandbox";
import { isSystemPath, type SystemView } from "./system-view";

/** One mount, as both back ends make it. `trusted` sources are the system's or Remit's, and no agent's. */
export type Layer =
  | { kind: "bind"; path: string; source: string; writable: boolean; trusted: boolean }
  | { kind: "mask"; path: string; isFolder: boolean };
type Bind = Extract<Layer, { kind: "bind" }>;

export interface Ground {
  system: SystemView["shown"];
  /** Folders that the command has to itself, each at the same path below `privateRoot`. */
  privateFolders: readonly string[];
  privateRoot: string;
  cwd: string;
}

const innermost = (layers: readonly Layer[], target: string): Layer | undefined =>
  layers.findLast((layer) => liesIn(target, layer.path));

const outermostFirst = (layers: Layer[]): Layer[] => layers.sort((a, b) => a.path.length - b.path.length);

/** A mount point cannot be renamed, so each writable folder above the target is made one. */
function pinsFor(layers: readonly Layer[], target: string): Bind[] {
  const around = innermost(layers, path.dirname(target));
  if (around?.kind !== "bind" || !around.writable || around.trusted) return [];
  const pins: Bind[] = [];
  for (let folder = path.dirname(target); folder !== around.path; folder = path.dirname(folder)) {
    pins.push({ ...around, path: folder, source: around.source + folder.slice(around.path.length) });
  }
  return pins;
}

/** Every mount of a sandbox, each after those around it. It makes the private folders. */
export async function layOut(confinement: Confinement, ground: Ground): Promise<Layer[]> {
  const { mounts, substitute } = confinement;
  const concealed = (await Promise.all(confinement.concealed.map(realPathOf))).flatMap((real) => real ?? []);
  const isConcealed = (source: string): boolean => concealed.some((folder) => liesIn(source, folder));
  const sourceOf = (target: string): string =>
    substitute && liesIn(target, substitute.path)
      ? substitute.copy + target.slice(substitute.path.length)
      : target;
  const mask = async (target: string, source: string): Promise<Layer> => ({
    kind: "mask",
    path: target,
    isFolder: (await lstat(source)).isDirectory(),
  });

  const isShownAnyway = ({ path: target, access }: Mount): boolean =>
    access === "read" &&
    isSystemPath(target) &&
    !liesIn(ground.cwd, target) &&
    !mounts.some((outer) => outer.access !== "read" && liesIn(target, outer.path));
  const granted = mounts.filter((mount) => !isConcealed(mount.path) && !isShownAnyway(mount));
  const isGranted = (target: string): boolean => granted.some((mount) => liesIn(target, mount.path));

  const layers: Layer[] = [];
  for (const folder of new Set(ground.privateFolders)) {
    if (isGranted(folder)) continue;
    const source = path.join(ground.privateRoot, folder);
    await mkdir(source, { recursive: true });
    const isInAnother = ground.privateFolders.some((other) => other !== folder && liesIn(folder, other));
    if (!isInAnother) layers.push({ kind: "bind", path: folder, source, writable: true, trusted: true });
  }
  // A toolchain may have been removed since the server started.
  const sources = await Promise.all(ground.system.map(({ source }) => realPathOf(source)));
  for (const shown of ground.system.filter(({ source }, index) => source === sources[index])) {
    if (!isGranted(shown.path) && !isConcealed(shown.source))
      layers.push({ kind: "bind", ...shown, writable: false, trusted: false });
  }
  for (const { path: target, access } of granted) {
    const source = sourceOf(target);
    if (access === "hidden") layers.push(await mask(target, source));
    else layers.push({ kind: "bind", path: target, source, writable: access === "write", trusted: false });
  }

  const pinned = granted.filter((mount) => mount.pinned).map((mount) => mount.path);
  for (const layer of outermostFirst([...layers])) {
    if (layer.kind !== "bind" || layer.trusted || isConcealed(layer.source)) continue;
    for (const folder of concealed.filter((hidden) => liesIn(hidden, layer.source)).sort()) {
      const target = layer.path + folder.slice(layer.source.length);
      if (innermost(outermostFirst(layers), target) !== layer) continue;
      layers.push(await mask(target, folder));
      pinned.push(target);
    }
  }
  for (const target of pinned) layers.push(...pinsFor(outermostFirst(layers), target));
  return outermostFirst(layers);
}
