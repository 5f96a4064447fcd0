import {
  BINDS_NEXT,
  EMBEDS_BEHAVIOUR,
  HANDS_IN_WORK,
  JOINTS,
  LIST_JOINTS,
  REPORTS_SPEECH,
  SPOKEN_OPENING,
  SUBORDINATORS,
  UNMARKED_OPENING,
} from "../vocabulary/grammar";
import { baseVerb } from "../vocabulary/verbs";
import { makesStatement, type Opening, readOpening, type Stance } from "./opening";
import type { Word } from "./sentences";

/** One thing that a request asks for, allows, forbids or merely says. */
export interface Clause {
  stance: Stance;
  /** In its base form; empty when there is none that we know. */
  verb: string;
  /** What the verb acts on, as written, without any reason or condition. */
  object: string[];
  /** The verb and its object in lower case, which is what the vocabulary's patterns read. */
  phrase: string;
  /** "Only edit …". */
  isExclusive: boolean;
  /** Its verb continues a list, and takes its stance from the clause before. */
  isListed: boolean;
  /** Its words as written, without "please" and the like. */
  words: Word[];
}

interface Piece {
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

export function readClauses(sentence: readonly Word[], isSpoken: boolean): Clause[] {
  const pieces = joinFragments(splitAtJoints(sentence, isSpoken));
  const clauses: Clause[] = [];
  let isReported = false;
  let isEmbedded = false;

  for (const [index, piece] of pieces.entries()) {
    const opening = openingOf(piece);
    const previous = clauses.at(-1);
    const joints = piece.joints.map(({ lower }) => lower);
    isReported ||= joints.includes(":") && REPORTS_SPEECH.test(pieces[index - 1]?.words.at(-1)?.lower ?? "");

    // "…, not production" and "…, but not the tests" borrow the verb before them.
    const borrowsVerb = opening.verb === undefined && /^(?:not|never|nor)$/.test(piece.words[0]?.lower ?? "");
    const verb = opening.verb ?? (borrowsVerb ? previous?.verb : undefined) ?? "";
    const phrase = [verb, ...opening.object].join(" ").trim().toLowerCase();

    let stance: Stance = opening.stance ?? (verb === "" ? "described" : "asked");
    if (stance === "forbidden" && verb === "" && makesStatement(opening.object)) stance = "described";
    const continues = opening.stance === undefined && verb !== "" && previous !== undefined;
    if (continues && !opening.isExclusive) {
      const following = pieces.slice(index + 1, index + 5);
      stance = continuedStance(previous, joints, following);
      if (isEmbedded && stance === "asked" && !HANDS_IN_WORK.test(phrase) && opening.preamble === 0) {
        if (joints.every((joint) => LIST_JOINTS.has(joint))) stance = "described";
      }
    }
    if (isReported) stance = "described";
    isEmbedded =
      (isEmbedded && stance === "described") || EMBEDS_BEHAVIOUR.test(`${textsOf(piece).join(" ")} `);

    const words = piece.words.slice(Math.min(opening.preamble, piece.words.length - 1));
    const isListed =
      (continues || piece.continuesBan === true) && joints.every((joint) => LIST_JOINTS.has(joint));
    const { object, isExclusive } = opening;
    clauses.push({ stance, verb, object, phrase, isExclusive, isListed, words });
  }
  return clauses;
}

/** The stance of a bare verb that follows another clause. */
function continuedStance(previous: Clause, joints: readonly string[], following: readonly Piece[]): Stance {
  if (joints.length === 0 || !joints.every((joint) => LIST_JOINTS.has(joint))) return "asked";
  const isAlternative = joints.includes("or") || joints.includes("nor");
  switch (previous.stance) {
    case "forbidden": {
      // "Don't commit or push" and "don't commit and push" forbid both; "don't touch it, open a PR" does not.
      const listGoesOn = following.some((piece) => piece.joints.some(({ lower }) => /^n?or$/.test(lower)));
      const isBare = previous.object.length === 0 && (joints.includes("and") || joints.includes(":"));
      return isAlternative || isBare || (listGoesOn && !joints.includes("and")) ? "forbidden" : "asked";
    }
    case "described": {
      // "Users log in and delete their data" goes on describing; "nginx is down, restart it" does not.
      const isAside = previous.object.length === 0 || joints.includes(",");
      return (joints.includes("and") && !isAside) || isAlternative ? "described" : "asked";
    }
    default:
      return previous.stance;
  }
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
  const ahead = sentence
    .slice(index, index + 5)
    .map(({ lower }) => lower)
    .join(" ");
  if (!UNMARKED_OPENING.test(ahead) && !(isSpoken && SPOKEN_OPENING.test(ahead))) return false;
  const before = piece.words.at(-1)?.lower ?? "";
  const opening = openingOf(piece);
  // Splitting "don't | push it" or "you can | only edit" would part a verb from its stance.
  if (opening.verb === undefined && opening.object.length === 0) return false;
  if (/^(?:without|instead|rather)\b/.test(ahead)) return opening.verb !== undefined;
  if (/^(?:don't|dont|do not|never|only|leave)\b/.test(ahead)) {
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

function textsOf({ words }: Piece): string[] {
  return words.slice(0, MAX_CLAUSE_WORDS).map(({ text }) => text.slice(0, MAX_WORD_CHARS));
}

function openingOf(piece: Piece): Opening {
  return (piece.opening ??= readOpening(textsOf(piece), piece.continuesBan ? "forbidden" : undefined));
}
