import { lstatSync, type Stats } from "node:fs";
import { systemPath } from "../workspace/odd-names";
import { isAbsence, listNames } from "../workspace/open-folder";
import type { Snapshot } from "./checkpoints";
import type { Entry } from "./entry";
import { isDispensable, isIgnored, withIgnoreFile, type IgnoreRules } from "./ignore-rules";
import { STORE_LIMITS } from "./limits";
import type { Relation } from "./named-paths";
import { folderEntry } from "./read-entry";
import { isSettled, stampOf } from "./read-file";
import { SIDECAR_SUFFIXES } from "./sqlite-image";
import { giveWay } from "./take-turns";

const IGNORED: Entry = { kind: "unkept", cause: "ignored" };
const REPOSITORY: Entry = { kind: "unkept", cause: "repository" };
const UNREADABLE: Entry = { kind: "unkept", cause: "unreadable" };

/** What the last look at a path found, so that the next one reads only what has changed. */
export class Node {
  ino = -1;
  size = -1;
  mtimeMs = -1;
  ctimeMs = -1;
  /** `undefined` is yet to be read, and `null` has vanished. */
  entry: Entry | null | undefined;
  /** Only of a folder that was entered. */
  children: Node[] | undefined;
  /** The hash of a folder's listing, while that is up to date. */
  listing: string | undefined;
  /** Below a folder, what should have been kept and was not. */
  unkept: Snapshot["unkept"] | undefined;
  /** The file whose log or journal this is, should that be a database. */
  sidecarOf: Node | undefined;
  ignoreFile: { stamp: string | undefined; outer: IgnoreRules; rules: IgnoreRules } | undefined;
  verdict: { rules: IgnoreRules; isFolder: boolean; isIgnored: boolean } | undefined;

  constructor(
    readonly name: string,
    /** From the workspace. */
    readonly path: string,
    readonly absolute: string,
  ) {}
}

/** `usual` leaves out what git ignores, `named` all that is not named, and `whole` nothing. */
export type Cover = "usual" | "named" | "whole";

export class TooMuch extends Error {}

export interface Allowance {
  files: number;
  /** Of what is yet to be read. */
  bytes: number;
}

export interface WalkSettings {
  dataDir: string;
  fileBytes: number;
  relationOf: (path: string) => Relation | undefined;
  isTracked: (path: string) => boolean;
}

function statsOf({ absolute }: Node): Stats | Entry | null {
  try {
    return lstatSync(systemPath(absolute));
  } catch (error) {
    return isAbsence(error) ? null : UNREADABLE;
  }
}

function relist(folder: Node): Node[] {
  const known = new Map(folder.children?.map((child) => [child.name, child]));
  const prefix = folder.path && `${folder.path}/`;
  const children = new Map<string, Node>();
  for (const name of listNames(systemPath(folder.absolute || "/"))) {
    const child = known.get(name) ?? new Node(name, prefix + name, `${folder.absolute}/${name}`);
    const suffix = SIDECAR_SUFFIXES.find((ending) => name.endsWith(ending));
    child.sidecarOf = suffix && children.get(name.slice(0, -suffix.length));
    children.set(name, child);
  }
  for (const { name, sidecarOf } of known.values()) if (sidecarOf && !children.has(name)) sidecarOf.ino = -1;
  return [...children.values()];
}

/** Gives whether that is news. */
function leaveOut(node: Node, entry: Entry | null): boolean {
  if (node.entry === entry) return false;
  Object.assign(node, { entry, ino: -1, children: undefined, listing: undefined, unkept: undefined });
  return true;
}

/** One look at every path that a snapshot covers. It reads no content, but marks the nodes that need reading. */
export class Walk {
  /** Named folders that were too large to keep. */
  readonly oversized: string[] = [];
  private readonly startedAt = Date.now();

  constructor(
    private readonly settings: WalkSettings,
    /** Throws `TooMuch` once it is spent. */
    public allowance: Allowance,
  ) {}

  /** Gives whether anything in it has changed. */
  async folder(node: Node, stats: Stats, outer: IgnoreRules, cover: Cover): Promise<boolean> {
    await giveWay();
    let changed = this.restamp(node, stats);
    if (changed || !node.children) {
      try {
        node.children = relist(node);
      } catch (error) {
        return leaveOut(node, isAbsence(error) ? null : UNREADABLE);
      }
      node.entry = folderEntry(stats);
      changed = true;
    }
    const rules = cover === "usual" ? this.rulesIn(node, outer) : outer;
    if ((this.allowance.files -= node.children.length) < 0) throw new TooMuch();
    for (const child of node.children) {
      const visited = this.visit(child, rules, cover);
      // Awaiting only folders keeps files, which are nearly all, on a path with no promise.
      if (typeof visited === "boolean" ? visited : await visited) changed = true;
    }
    if (changed) node.listing = undefined;
    return changed;
  }

  private visit(node: Node, rules: IgnoreRules, cover: Cover): boolean | Promise<boolean> {
    const stats = statsOf(node);
    if (!stats || "kind" in stats) return leaveOut(node, stats);
    const isFolder = stats.isDirectory();
    if (isFolder && node.absolute === this.settings.dataDir) return leaveOut(node, IGNORED);
    const exclusion = cover === "whole" ? undefined : this.exclusionOf(node, stats, rules, cover);
    if (!exclusion) return isFolder ? this.folder(node, stats, rules, cover) : this.file(node, stats);

    const relation = this.settings.relationOf(node.path);
    if (relation === "named") return isFolder ? this.namedFolder(node, stats, rules) : this.file(node, stats);
    const leadsOn =
      relation === "on_the_way" || (exclusion === IGNORED && this.settings.isTracked(node.path));
    return leadsOn && isFolder ? this.folder(node, stats, rules, "named") : leaveOut(node, exclusion);
  }

  private exclusionOf(node: Node, stats: Stats, rules: IgnoreRules, cover: Cover): Entry | undefined {
    const isFolder = stats.isDirectory();
    if (isFolder && node.name === ".git") return REPOSITORY;
    if (cover === "usual") {
      if (!isFolder && !isDispensable(node.name, stats.size)) return undefined;
      if (node.verdict?.rules !== rules || node.verdict.isFolder !== isFolder)
        node.verdict = {
          rules,
          isFolder,
          isIgnored: isIgnored(rules, isFolder ? `${node.path}/` : node.path),
        };
      if (!node.verdict.isIgnored) return undefined;
    }
    const goesWithDatabase = node.sidecarOf !== undefined && node.sidecarOf.entry !== IGNORED;
    return !isFolder && (goesWithDatabase || this.settings.isTracked(node.path)) ? undefined : IGNORED;
  }

  private file(node: Node, stats: Stats): boolean {
    if (!this.restamp(node, stats) && !node.children) return false;
    node.entry = node.children = node.listing = node.unkept = undefined;
    if (node.sidecarOf?.entry?.kind === "file") node.sidecarOf.entry = undefined;
    if (stats.size <= this.settings.fileBytes && (this.allowance.bytes -= stats.size) < 0)
      throw new TooMuch();
    return true;
  }

  private async namedFolder(node: Node, stats: Stats, rules: IgnoreRules): Promise<boolean> {
    const { allowance } = this;
    this.allowance = { files: STORE_LIMITS.namedFolderFiles, bytes: STORE_LIMITS.namedFolderBytes };
    try {
      return await this.folder(node, stats, rules, "whole");
    } catch (error) {
      if (!(error instanceof TooMuch)) throw error;
      this.oversized.push(node.path);
      leaveOut(node, node.name === ".git" ? REPOSITORY : IGNORED);
      return true;
    } finally {
      this.allowance = allowance;
    }
  }

  private rulesIn(folder: Node, outer: IgnoreRules): IgnoreRules {
    const file = folder.children?.find(({ name }) => name === ".gitignore");
    const stats = file && statsOf(file);
    if (!file || !stats || "kind" in stats) return outer;
    const stamp = isSettled(stats, this.startedAt) ? stampOf(stats) : undefined;
    if (stamp === undefined || folder.ignoreFile?.stamp !== stamp || folder.ignoreFile.outer !== outer) {
      const rules = withIgnoreFile(outer, folder.path && `${folder.path}/`, systemPath(file.absolute));
      folder.ignoreFile = { stamp, outer, rules };
    }
    return folder.ignoreFile.rules;
  }

  /** Gives whether the path may have changed since its node was last stamped. */
  private restamp(node: Node, stats: Stats): boolean {
    const { ino, size, mtimeMs, ctimeMs } = stats;
    if (node.ctimeMs === ctimeMs && node.mtimeMs === mtimeMs && node.size === size && node.ino === ino)
      return false;
    node.ino = isSettled(stats, this.startedAt) ? ino : -1;
    node.size = size;
    node.mtimeMs = mtimeMs;
    node.ctimeMs = ctimeMs;
    return true;
  }
}
