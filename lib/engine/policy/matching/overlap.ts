import { isWithin } from "../../effects/paths";
import { covers } from "./covers";
import { ANY_DEPTH, type PathShape, type Reach } from "./path-shape";
import { firstCharacter, nameCovers, spellOut, wildcardsIntersect, type NamePattern } from "./wildcard";

/** How surely an effect touches what a pattern names, judged without looking at the disk. Higher is surer. */
export const OVERLAP = {
  none: 0,
  /** Only if such a file happens to be there: deleting `src`, against `*.test.ts` at any depth. */
  possible: 1,
  /** A broad glob takes in such names: `src/*.ts`, against `*.test.ts` at any depth. */
  swept: 2,
  /** It names the path, something in it or a parent of it, or is a glob aimed at it. */
  direct: 3,
} as const;

export type Overlap = (typeof OVERLAP)[keyof typeof OVERLAP];

function stronger(a: Overlap | undefined, b: Overlap): Overlap {
  return a !== undefined && a > b ? a : b;
}

function weaker(a: Overlap, b: Overlap): Overlap {
  return a < b ? a : b;
}

/** `floating` means that the pattern's name may be at any depth, so nothing says that it is in this folder. */
function nameOverlap(wanted: NamePattern, touched: NamePattern, floating: boolean): Overlap {
  if (typeof touched === "string") return nameCovers(wanted, touched) ? OVERLAP.direct : OVERLAP.none;
  if (nameCovers(wanted, touched.text)) return OVERLAP.direct;
  const intersects =
    typeof wanted === "string" ? nameCovers(touched, wanted) : wildcardsIntersect(wanted, touched);
  if (!intersects) return OVERLAP.none;

  const wantedStart = firstCharacter(wanted);
  const touchedStart = firstCharacter(touched);
  // A shell's leading wildcard skips hidden names, but that of `find` does not.
  if (wantedStart === "." && touchedStart === undefined) return OVERLAP.possible;
  const startAlike = wantedStart !== undefined && touchedStart !== undefined;
  if (startAlike || nameCovers(wanted, spellOut(touched, ""))) return OVERLAP.direct;
  if (!nameCovers(touched, spellOut(wanted, "x"))) return OVERLAP.possible;
  return floating ? OVERLAP.swept : OVERLAP.direct;
}

/** Lines the two up in every way, a row for each of the effect's segments, and keeps the surest. */
function align(pattern: PathShape, reach: Reach): Overlap {
  const last = pattern.segments.length;
  const firstAnyDepth = pattern.segments.indexOf(ANY_DEPTH);
  let best: Overlap = OVERLAP.none;
  let row = new Array<Overlap>(last + 1).fill(OVERLAP.none);
  row[0] = OVERLAP.direct;

  for (let position = 0; position <= reach.segments.length; position++) {
    const touched = reach.segments[position];
    const next = new Array<Overlap>(last + 1).fill(OVERLAP.none);
    for (let at = 0; at <= last; at++) {
      const sofar = row[at] ?? OVERLAP.none;
      if (sofar === OVERLAP.none) continue;
      const wanted = pattern.segments[at];
      const floating = pattern.segments[at - 1] === ANY_DEPTH;
      if (wanted === undefined) {
        best = stronger(best, sofar);
      } else if (touched === undefined) {
        const isAdrift = floating || (wanted === ANY_DEPTH && (at !== firstAnyDepth || position > at));
        if (reach.recursive) best = stronger(best, isAdrift ? OVERLAP.possible : sofar);
        else if (reach.removed && !isAdrift) best = stronger(best, sofar);
      } else if (wanted === ANY_DEPTH) {
        row[at + 1] = stronger(row[at + 1], sofar);
        next[at] = stronger(next[at], sofar);
      } else if (touched === ANY_DEPTH) {
        next[at] = stronger(next[at], sofar);
        const isGuess = floating || at + 1 === last || firstCharacter(wanted) === ".";
        row[at + 1] = stronger(row[at + 1], isGuess ? OVERLAP.possible : sofar);
      } else {
        next[at + 1] = stronger(next[at + 1], weaker(sofar, nameOverlap(wanted, touched, floating)));
      }
    }
    row = next;
  }
  return best;
}

/** The commonest pattern, whose overlap needs no lining up. */
function isNameAtAnyDepth({ segments }: PathShape): boolean {
  const anyDepth = segments.findIndex((segment) => typeof segment !== "string");
  return anyDepth === segments.length - 2 && segments[anyDepth] === ANY_DEPTH;
}

/** A pattern stands for its matches and all below them. */
export function overlap(pattern: PathShape, reach: Reach): Overlap {
  const takesContents = reach.recursive || reach.removed === true;
  if (!isWithin(reach.base, pattern.base)) {
    if (!isWithin(pattern.base, reach.base)) return OVERLAP.none;
    if (!reach.isGlob) return takesContents ? OVERLAP.direct : OVERLAP.none;
  }
  if (covers(pattern, reach)) return OVERLAP.direct;
  const isBelowBase = !reach.isGlob && reach.base !== pattern.base;
  if (isBelowBase && isNameAtAnyDepth(pattern)) return reach.recursive ? OVERLAP.possible : OVERLAP.none;
  return reach.isGlob || takesContents ? align(pattern, reach) : OVERLAP.none;
}
