import { isWithin } from "../../effects/paths";
import { expandBraces } from "./braces";
import { covers } from "./covers";
import { OVERLAP, overlap, type Overlap } from "./overlap";
import {
  ANY_DEPTH,
  parseSegments,
  shapeOf,
  splitPath,
  type PathShape,
  type Reach,
  type Segment,
} from "./path-shape";
import { spellOut } from "./wildcard";

/** Where patterns start from. Sets remember their work by this object's identity, so reuse it. */
export interface Anchors {
  readonly workspace: string;
  readonly home: string;
}

interface ParsedPattern {
  from: keyof Anchors | "root";
  segments: readonly Segment[];
}

interface AnchoredPattern extends PathShape {
  /** Text that every covered path contains, which rules most paths out at once. */
  needle: string;
}

function parsePattern(text: string): ParsedPattern {
  const isFromHome = text === "~" || text.startsWith("~/");
  const segments = parseSegments(isFromHome ? text.slice(1) : text);
  if (segments.at(-1) === ANY_DEPTH) segments.pop();
  if (isFromHome) return { from: "home", segments };
  return { from: text.startsWith("/") ? "root" : "workspace", segments };
}

function anchor(start: string, relative: readonly Segment[]): AnchoredPattern {
  const segments: Segment[] = splitPath(start);
  for (const segment of relative) {
    if (segment === "..") segments.pop();
    else segments.push(segment);
  }
  const name = segments.at(-1) ?? "";
  const runs = name === ANY_DEPTH ? [] : spellOut(name, "/").split("/");
  const needle = runs.reduce((longest, run) => (run.length > longest.length ? run : longest), "");
  return { ...shapeOf(segments), needle };
}

function isRuledOut(pattern: AnchoredPattern, reach: Reach): boolean {
  return pattern.isGlob && !reach.isGlob && !reach.base.includes(pattern.needle);
}

/**
 * Paths or globs, each standing for its matches and all below them. A pattern starts from `/`, from the
 * home (`~`) or else from the workspace, whose own names are never read as globs.
 */
export class PathSet {
  readonly #fixed: AnchoredPattern[] = [];
  readonly #relative: (ParsedPattern & { from: keyof Anchors })[] = [];
  readonly #anchored = new WeakMap<Anchors, readonly AnchoredPattern[]>();

  constructor(patterns: readonly string[]) {
    // A name with braces in it, such as a template's, also stands for itself.
    for (const text of new Set([...patterns, ...patterns.flatMap(expandBraces)])) {
      const { from, segments } = parsePattern(text);
      if (from === "root") this.#fixed.push(anchor("/", segments));
      else this.#relative.push({ from, segments });
    }
  }

  /** Whether one pattern takes in all of the reach. */
  covers(reach: Reach, anchors: Anchors): boolean {
    return this.#at(anchors).some((pattern) => !isRuledOut(pattern, reach) && covers(pattern, reach));
  }

  /** How surely the reach touches any of the set. */
  overlap(reach: Reach, anchors: Anchors): Overlap {
    let best: Overlap = OVERLAP.none;
    for (const pattern of this.#at(anchors)) {
      if (!reach.recursive && !reach.removed && isRuledOut(pattern, reach)) continue;
      const found = overlap(pattern, reach);
      if (found === OVERLAP.direct) return found;
      if (found > best) best = found;
    }
    return best;
  }

  /** The patterns that take in all of the reach. */
  covering(reach: Reach, anchors: Anchors): PathShape[] {
    return this.#at(anchors).filter((pattern) => covers(pattern, reach));
  }

  /** Whether `path` is a folder on the way to one of the set. */
  liesBelow(path: string, anchors: Anchors): boolean {
    return this.#at(anchors).some((pattern) => isWithin(pattern.base, path));
  }

  #at(anchors: Anchors): readonly AnchoredPattern[] {
    if (this.#relative.length === 0) return this.#fixed;
    let patterns = this.#anchored.get(anchors);
    if (patterns === undefined) {
      patterns = [
        ...this.#relative.map(({ from, segments }) => anchor(anchors[from], segments)),
        ...this.#fixed,
      ];
      this.#anchored.set(anchors, patterns);
    }
    return patterns;
  }
}
