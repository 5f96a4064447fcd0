import {
  BINDS_NEXT,
  JOINTS,
  LIST_JOINTS,
  SPOKEN_OPENING,
  SUBORDINATORS,
  UNMARKED_OPENING,
} from "../vocabulary/grammar";
import { baseVerb } from "../vocabulary/verbs";
import { makesStatement, readOpening, type Opening } from "./opening";
import { lowerText, type Word } from "./sentences";

/** The words of one clause, before their stance is known. */
export interface Piece {
  /** The joints that lead to it. */
  joints: Word[];
  words: Word[];
  /** It goes on with a ban in the same form: "without committing or pushing". */
  continuesBan?: boolean;
  /** How it begins, once that has been read. Cleared when words are added. */
  opening?: Opening | undefined;
}

/** Patterns only ever see this much of a clause, which keeps the whole reading linear. */
const MAX_CLAUSE_WORDS = 60;
const MAX_WORD_CHARS = 300;

export function splitIntoPieces(sentence: readonly Word[], isSpoken: boolean): Piece[] {
  return joinFragments(splitAtJoints(sentence, isSpoken));
}

function splitAtJoints(sentence: readonly Word[], isSpoken: boolean): Piece[] {
  let piece: Piece = { joints: [], words: [] };
  const pieces = [piece];
  for (const [index, word] of sentence.entries()) {
    // "so that" gives a reason, and stays with the clause that it explains.
    const isJoint = JOINTS.has(word.lower) && !(word.lower === "so" && sentence[index + 1]?.lower === "that");
    if (piece.words.length > 0 && (isJoint || opensUnmarked(sentence, index, piece, isSpoken))) {
      pieces.push((piece = { joints: [], words: [] }));
    }
    (isJoint ? piece.joints : piece.words).push(word);
    if (piece.words.length <= MAX_CLAUSE_WORDS) piece.opening = undefined;
  }
  return pieces.filter(({ words }) => words.length > 0);
}

function opensUnmarked(sentence: readonly Word[], index: number, piece: Piece, isSpoken: boolean): boolean {
  const ahead = lowerText(sentence.slice(index, index + 5));
  if (!UNMARKED_OPENING.test(ahead) && !(isSpoken && SPOKEN_OPENING.test(ahead))) return false;
  const before = piece.words.at(-1)?.lower ?? "";
  const opening = openingOf(piece);
  // Splitting "don't | push it" or "you can | only edit" would part a verb from its stance.
  if (opening.verb === undefined && opening.object.length === 0) return false;
  // "Don't deploy without migrating" sets a condition, and forbids no migration.
  if (ahead.startsWith("without ") && opening.stance === "forbidden") return false;
  if (/^(?:without|instead|rather)\b/.test(ahead)) return opening.verb !== undefined;
  if (/^(?:don't|do not|never|only|leave)\b/.test(ahead)) {
    // In "make sure the tests don't modify it", the subject is not the agent.
    const hasOwnSubject = piece.words
      .slice(-8)
      .some(({ lower }) => SUBORDINATORS.has(lower) || /^(?:sure|ensure|that)$/.test(lower));
    if (hasOwnSubject || (opening.verb === undefined && !isSpoken)) return false;
    return before === "it" || !BINDS_NEXT.has(before);
  }
  return !BINDS_NEXT.has(before) || /^(?:it|that)$/.test(before);
}

/** Puts the items of a list back together: "a, b and c" is one object, not three clauses. */
function joinFragments(pieces: readonly Piece[]): Piece[] {
  const joined: Piece[] = [];
  for (const piece of pieces) {
    const last = joined.at(-1);
    if (last && continuesBan(last, piece)) Object.assign(piece, { continuesBan: true, opening: undefined });
    if (last && last.words.length < MAX_CLAUSE_WORDS && belongsTo(last, piece)) {
      last.words = last.words.concat(piece.joints, piece.words);
      last.opening = undefined;
    } else {
      joined.push(piece);
    }
  }
  return joined;
}

function continuesBan(last: Piece, { joints, words }: Piece): boolean {
  const first = words[0]?.lower ?? "";
  if (!first.endsWith("ing") || baseVerb(first) === undefined) return false;
  return joints.every(({ lower }) => LIST_JOINTS.has(lower)) && openingOf(last).stance === "forbidden";
}

function belongsTo(last: Piece, piece: Piece): boolean {
  const joints = piece.joints.map(({ lower }) => lower);
  if (joints.length === 0 || !joints.every((joint) => LIST_JOINTS.has(joint))) return false;
  // In "no edits, just a diagnosis" the second half is no item of the ban.
  if (piece.words[0]?.lower === "just") return false;
  const opening = openingOf(piece);
  if (opening.stance === undefined && opening.verb === undefined && !makesStatement(opening.object)) {
    return (
      !opening.isExclusive && opening.object.length > 0 && !SUBORDINATORS.has(piece.words[0]?.lower ?? "")
    );
  }
  // A list can also be the subject: "a.json and b.json must not be changed".
  const before = openingOf(last);
  const isBareName = before.verb === undefined && before.stance === undefined && before.object.length <= 5;
  return (
    isBareName && joints.includes("and") && !makesStatement(before.object) && makesStatement(textsOf(piece))
  );
}

export function textsOf({ words }: Piece): string[] {
  return words.slice(0, MAX_CLAUSE_WORDS).map(({ text }) => text.slice(0, MAX_WORD_CHARS));
}

export function openingOf(piece: Piece): Opening {
  return (piece.opening ??= readOpening(textsOf(piece), piece.continuesBan ? "forbidden" : undefined));
}
