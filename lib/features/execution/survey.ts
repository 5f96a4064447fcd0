import { posix } from "node:path";
import { isWithin } from "../../engine/effects/paths";
import { ANY_DEPTH, splitPath, type Segment } from "../../engine/policy/matching/path-shape";
import { nameCovers } from "../../engine/policy/matching/wildcard";
import type { Found, Search } from "../../engine/sandbox/searches";
import { SANDBOX_PLAN_LIMITS } from "../../engine/sandbox/terms";
import type { Confinement } from "../../platform/sandbox/sandbox";
import type { EntryKind, WorkspaceHost } from "../../platform/workspace/workspace-host";

export type Disk = Pick<WorkspaceHost, "resolve" | "kindsOf" | "list" | "readText" | "findWorktrees">;

/** A search on its way down, with the segments that are still to be matched. */
interface Cursor {
  search: Search;
  rest: readonly Segment[];
}

type Match = Pick<Found, "search" | "path">;

function rebase(path: string, from: string, to: string): string {
  return isWithin(path, from) ? to + path.slice(from.length) : path;
}

/** What is left to match after an entry. Guarded paths ignore case, so a name is tried in lower case too. */
function advance(rest: readonly Segment[], name: string, mayRoam: boolean): (readonly Segment[])[] {
  const [first, ...others] = rest;
  if (first === undefined) return [];
  if (first === ANY_DEPTH) return [...(mayRoam ? [rest] : []), ...advance(others, name, mayRoam)];
  const matches =
    typeof first === "string"
      ? first.toLowerCase() === name.toLowerCase()
      : nameCovers(first, name) || nameCovers(first, name.toLowerCase());
  return matches ? [others] : [];
}

/** Finds on a host's disk what a sandbox's plan asks about. */
export class Survey {
  private entriesLeft: number = SANDBOX_PLAN_LIMITS.searchedEntries;
  /** The searches that were cut short by the limit. */
  readonly unfinished = new Set<Search>();

  constructor(
    private readonly host: Disk,
    private readonly isGenerated: (path: string) => boolean,
    private readonly substitute?: Confinement["substitute"],
  ) {}

  /** A search without a glob matches its own path, whether or not that exists. */
  async match(searches: readonly Search[]): Promise<Match[]> {
    const matches: Match[] = [];
    const starts = new Map<string, Cursor[]>();
    for (const search of searches) {
      const { base, segments, isGlob } = search.shape;
      const cursor = { search, rest: segments.slice(splitPath(base).length) };
      if (isGlob) starts.set(base, [...(starts.get(base) ?? []), cursor]);
      else matches.push({ search, path: base });
    }
    // Breadth first: the loop takes up the folders that it adds.
    const folders = [...starts];
    for (const [folder, cursors] of folders) {
      if (this.entriesLeft <= 0) for (const { search } of cursors) this.unfinished.add(search);
      else folders.push(...(await this.searchFolder(folder, cursors, matches)));
    }
    return matches;
  }

  /** The nearest folder that exists above a path. */
  async folderAbove(path: string): Promise<string> {
    const above: string[] = [];
    for (let at = posix.dirname(path); at !== "/"; at = posix.dirname(at)) above.push(at);
    const kinds = await this.host.kindsOf(above.map((folder) => this.onDisk(folder)));
    return above[kinds.indexOf("folder")] ?? "/";
  }

  private onDisk(path: string): string {
    return this.substitute ? rebase(path, this.substitute.path, this.substitute.copy) : path;
  }

  private wants({ only }: Search, path: string, kind: EntryKind): boolean {
    if (only === "generated") return kind === "folder" && this.isGenerated(path);
    return only === undefined || only === kind;
  }

  private async searchFolder(
    folder: string,
    cursors: readonly Cursor[],
    matches: Match[],
  ): Promise<[string, Cursor[]][]> {
    const entries = await this.host.list(this.onDisk(folder));
    this.entriesLeft -= entries.length;
    const below: [string, Cursor[]][] = [];
    for (const entry of entries) {
      const path = posix.join(folder, entry.name);
      const mayRoam = entry.kind === "folder" && entry.name !== ".git" && !this.isGenerated(path);
      const onward: Cursor[] = [];
      for (const { search, rest } of cursors) {
        const ways = advance(
          rest,
          entry.name,
          mayRoam || (search.only === "socket" && entry.kind === "folder"),
        );
        if (ways.some((left) => left.length === 0) && this.wants(search, path, entry.kind)) {
          matches.push({ search, path });
          continue;
        }
        for (const left of ways) {
          const isNew = !onward.some((one) => one.search === search && one.rest.length === left.length);
          if (left.length > 0 && isNew) onward.push({ search, rest: left });
        }
      }
      if (onward.length > 0 && (entry.kind === "folder" || entry.kind === "link")) below.push([path, onward]);
    }
    return below;
  }

  /** Resolves links, and leaves out what is not of the kind that was searched for. */
  async describe(matches: readonly Match[]): Promise<Found[]> {
    const { substitute } = this;
    const real = await this.host.resolve(
      matches.map(({ search, path }) => ({
        path: this.onDisk(path),
        followLast: search.effect?.access !== "delete",
      })),
    );
    const paths = real.map((path) => (substitute ? rebase(path, substitute.copy, substitute.path) : path));
    const kinds = await this.host.kindsOf(paths.map((path) => this.onDisk(path)));
    return matches.flatMap(({ search, path: written }, index) => {
      const [path = written, kind = "missing"] = [paths[index], kinds[index]];
      const linkedFrom = path === written ? undefined : written;
      return this.wants(search, path, kind) ? { search, path, linkedFrom, kind } : [];
    });
  }
}
