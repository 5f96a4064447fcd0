import { isWithin } from "../../effects/paths";
import { ANY_DEPTH, type PathShape, type Segment } from "./path-shape";
import { nameCovers } from "./wildcard";

function segmentCovers(pattern: Segment, subject: Segment): boolean {
  return pattern !== ANY_DEPTH && subject !== ANY_DEPTH && nameCovers(pattern, subject);
}

/** Whether all that `subject` stands for is at or below a match of `pattern`. When in doubt, it is false. */
export function covers(pattern: PathShape, subject: PathShape): boolean {
  if (!isWithin(subject.base, pattern.base)) return false;
  if (!pattern.isGlob) return true;

  let position = 0;
  let afterAnyDepth = -1;
  let resumeFrom = 0;
  for (let at = 0; ;) {
    const wanted = pattern.segments[at];
    if (wanted === undefined) return true;
    const found = subject.segments[position];
    if (wanted === ANY_DEPTH) {
      afterAnyDepth = ++at;
      resumeFrom = position;
    } else if (found === undefined) {
      return false;
    } else if (segmentCovers(wanted, found)) {
      at++;
      position++;
    } else if (afterAnyDepth === -1) {
      return false;
    } else {
      at = afterAnyDepth;
      position = ++resumeFrom;
    }
  }
}
