import {
  BINDS_NEXT,
  JOINTS,
  LIST_JOINTS,
  SPOKEN_OPENING,
  SUBORDINATORS,
  UNMARKED_OPENING,
} from "../vocabulary/grammar";
import { baseVerb, isVerb } from "../vocabulary/verbs";
import { makesStatement, readOpening, type Opening } from "./opening";
import { lowerText, type Word } from "./sentences";

/** The words of one clause, before their stance is known. */
export interface Piece {
  /** The joints that lead to it. */
  joints: Word[];
  words: Word[];
  /** The stance that it takes from the words before: "without committing or | pushing", "start by | restarting". */
  inherited?: Opening["stance"];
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
    if (namesMeans(sentence, index, piece)) {
      pieces.push((piece = { joints: [], words: [], inherited: "asked" }));
      continue;
    }
    const isJoint = JOINTS.has(word.lower) && !staysInClause(sentence, index, piece);
    if (piece.words.length > 0 && (isJoint || opensUnmarked(sentence, index, piece, isSpoken))) {
      pieces.push((piece = { joints: [], words: [] }));
    }
    (isJoint ? piece.joints : piece.words).push(word);
    if (piece.words.length <= MAX_CLAUSE_WORDS) piece.opening = undefined;
  }
  return pieces.filter(({ words }) => words.length > 0);
}

/** "So that" gives its clause's reason, and the "nor" of "neither X nor Y should change" is inside a subject. */
function staysInClause(sentence: readonly Word[], index: number, { words }: Piece): boolean {
  const [word, next = ""] = sentence.slice(index, index + 2).map(({ lower }) => lower);
  if (word === "so") return next === "that";
  return word === "nor" && words[0]?.lower === "neither" && !isVerb(next);
}

/** "Free some space by clearing the cache" asks for the clearing; "fix the leak by killing it" may be the code's job. */
function namesMeans(sentence: readonly Word[], index: number, piece: Piece): boolean {
  if (sentence[index]?.lower !== "by") return false;
  const next = sentence[index + 1]?.lower ?? "";
  if (!next.endsWith("ing") || baseVerb(next) === undefined) return false;
  const { verb = "", stance } = openingOf(piece);
  const text = textsOf(piece).join(" ");
  return (
    /^(?:free|clean|clear|start|begin|undo)$/.test(verb) &&
    stance !== "forbidden" &&
    !/(?:ed|en)$|\b(?:when|where|if|that|which|can|to)\b/i.test(text)
  );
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
  if (/^(?:without|with no|instead|rather)\b/.test(ahead)) return opening.verb !== undefined;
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
    if (last && continuesBan(last, piece))
      Object.assign(piece, { inherited: "forbidden", opening: undefined });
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
  const isPlural = words.length === 1 && /^(?:commits|pushes|deploys|merges)$/.test(first);
  if (!isPlural && (!first.endsWith("ing") || baseVerb(first) === undefined)) return false;
  return joints.every(({ lower }) => LIST_JOINTS.has(lower)) && openingOf(last).stance === "forbidden";
}

function belongsTo(last: Piece, piece: Piece): boolean {
  const joints = piece.joints.map(({ lower }) => lower);
  if (joints.length === 0 || !joints.every((joint) => LIST_JOINTS.has(joint))) return false;
  // In "no edits, just a diagnosis" the second half is no item of the ban.
  if (/^(?:just|no need|what)(?: |$)/.test(lowerText(piece.words.slice(0, 2)))) return false;
  // In "leave a and b as they are" the closing words are no statement about b.
  const endsSpared = /^(?:\S+ ){1,4}as they are$/.test(lowerText(piece.words.slice(0, 8)));
  const opening = openingOf(piece);
  if (endsSpared && opening.stance === undefined && /^(?:leave|keep)$/.test(openingOf(last).verb ?? ""))
    return true;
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
  return (piece.opening ??= readOpening(textsOf(piece), piece.inherited));
}
