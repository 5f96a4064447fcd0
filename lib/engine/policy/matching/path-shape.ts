import { isWithin } from "../../effects/paths";
import { parseName, type NamePattern } from "./wildcard";

/** `**`: any number of folders, or none. */
export const ANY_DEPTH = Symbol("**");
export type Segment = NamePattern | typeof ANY_DEPTH;

/** An absolute path or glob, split for matching. */
export interface PathShape {
  /** The leading part that has no wildcard. */
  base: string;
  segments: readonly Segment[];
  isGlob: boolean;
}

/** The paths that an effect touches. */
export interface Reach extends PathShape {
  recursive: boolean;
  /** It is deleted or moved by name: if it proves to be a folder, what is in it goes too. */
  removed?: boolean;
}

export function splitPath(path: string): string[] {
  return path === "/" ? [] : path.slice(1).split("/");
}

export function parseSegments(glob: string): Segment[] {
  const segments: Segment[] = [];
  for (const text of glob.split("/")) {
    if (text === "" || text === "." || (text === "**" && segments.at(-1) === ANY_DEPTH)) continue;
    segments.push(text === "**" ? ANY_DEPTH : parseName(text));
  }
  return segments;
}

export function shapeOf(segments: readonly Segment[]): PathShape {
  let base = "";
  for (const segment of segments) {
    if (typeof segment !== "string") return { base: base || "/", segments, isGlob: true };
    base += `/${segment}`;
  }
  return { base: base || "/", segments, isGlob: false };
}

export function literalReach(path: string, recursive = false): Reach {
  return { base: path, segments: splitPath(path), isGlob: false, recursive };
}

/** `folders` are known to exist under these very names, so glob characters in them are taken literally. */
export function globReach(glob: string, recursive: boolean, folders: readonly string[]): Reach {
  let known = "/";
  for (const folder of folders) if (folder.length > known.length && isWithin(glob, folder)) known = folder;
  const segments = [...splitPath(known), ...parseSegments(glob.slice(known.length))];
  const endsAtAnyDepth = segments.at(-1) === ANY_DEPTH;
  if (endsAtAnyDepth) segments.pop();
  return { ...shapeOf(segments), recursive: recursive || endsAtAnyDepth };
}
