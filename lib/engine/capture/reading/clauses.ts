import {
  ANNOUNCES_BEHAVIOUR,
  EMBEDS_BEHAVIOUR,
  HANDS_IN_WORK,
  LIST_JOINTS,
  OTHERS_ACT,
  REPORTS_SPEECH,
  SETS_CONDITION,
} from "../vocabulary/grammar";
import { activityOf, isVerb } from "../vocabulary/verbs";
import { makesStatement, type Stance } from "./opening";
import { openingOf, splitIntoPieces, textsOf, type Piece } from "./pieces";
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
  /** It may hold only at times, or be a rule for the software: "if in doubt, …", "a flag to sync without …". */
  isQualified: boolean;
  /** Its words as written, without "please" and the like. */
  words: Word[];
}

/** What the earlier pieces of a sentence make of those that follow. */
interface Frame {
  /** They are someone else's words, or the steps of something that is to be built. */
  isReported: boolean;
  /** A bare verb joined by "and" or a comma is the software's. */
  isEmbedded: boolean;
  /** Any bare verb is another person's. */
  isOthers: boolean;
  isConditional: boolean;
}

export function readClauses(sentence: readonly Word[], isSpoken: boolean): Clause[] {
  const pieces = splitIntoPieces(sentence, isSpoken);
  const clauses: Clause[] = [];
  const frame: Frame = { isReported: false, isEmbedded: false, isOthers: false, isConditional: false };
  let before = "";

  for (const [index, piece] of pieces.entries()) {
    const text = textsOf(piece).join(" ");
    const followsColon = piece.joints.some(({ lower }) => lower === ":");
    frame.isReported ||= followsColon && (REPORTS_SPEECH.test(before) || ANNOUNCES_BEHAVIOUR.test(before));

    const clause = readClause(piece, clauses.at(-1), pieces.slice(index + 1, index + 5), frame);
    const isDescribed = clause.stance === "described";
    frame.isEmbedded = (frame.isEmbedded && isDescribed) || EMBEDS_BEHAVIOUR.test(`${text} `);
    frame.isOthers = isDescribed && (frame.isOthers || OTHERS_ACT.test(text));
    frame.isConditional ||=
      isDescribed &&
      /^(?:if|when|whenever|unless) |^in (?:that|this|\S+) (?:mode|case)\b|^with (?:that|this|the) (?:flag|option)\b/i.test(
        text,
      );
    clauses.push(clause);
    before = text;
  }
  return clauses;
}

function readClause(
  piece: Piece,
  previous: Clause | undefined,
  following: readonly Piece[],
  frame: Frame,
): Clause {
  const opening = openingOf(piece);
  const { object, isExclusive, preamble } = opening;
  const joints = piece.joints.map(({ lower }) => lower);
  const isInList = joints.every((joint) => LIST_JOINTS.has(joint));
  const first = piece.words[0]?.lower ?? "";

  // "…, not production" and "…, but not the tests" borrow the verb before them.
  const borrowsVerb = opening.verb === undefined && /^(?:not|never|nor)$/.test(first);
  const verb = opening.verb ?? (borrowsVerb ? previous?.verb : undefined) ?? "";
  const phrase = [verb, ...object].join(" ").trim().toLowerCase();

  let stance: Stance = opening.stance ?? (verb === "" ? "described" : "asked");
  if (stance === "forbidden" && verb === "" && makesStatement(object)) stance = "described";
  // "It should print the plan, not delete anything" is all about "it".
  if (first === "not" && previous?.stance === "described" && opening.verb !== undefined) stance = "described";
  const continues = opening.stance === undefined && verb !== "" && previous !== undefined;
  if (continues && !isExclusive) {
    stance = continuedStance(previous, { joints, isBare: object.length === 0 }, following);
    const isSoftwares = frame.isEmbedded && isInList && !HANDS_IN_WORK.test(phrase);
    if (stance === "asked" && preamble === 0 && (isSoftwares || frame.isOthers)) stance = "described";
  }

  // In "run the tests, but only in api/" the limit is on the running.
  const limitsPrevious = first === "only" && !isVerb(piece.words[1]?.lower ?? "") && joints.includes("but");
  if (limitsPrevious && /^(?:run|read|operate)$/.test(activityOf(previous?.verb ?? ""))) stance = "described";
  // The means share the fate of their end, which may be another person's.
  if (piece.inherited === "asked") stance = previous?.stance ?? stance;

  const words = piece.words.slice(Math.min(preamble, piece.words.length - 1));
  const text = textsOf(piece).join(" ");
  // In "add three roles: admin, editor, read-only" the last is a name, not a rule.
  const isListedName =
    isInList && activityOf(previous?.verb ?? "") === "edit" && /^(?:read[ -]?only|dry[ -]run)$/i.test(text);
  return {
    stance: frame.isReported || isListedName ? "described" : stance,
    verb,
    object,
    phrase,
    isExclusive,
    isListed: (continues || piece.inherited === "forbidden") && isInList,
    isQualified:
      frame.isConditional || (frame.isEmbedded && /^with(?:out)?$/.test(first)) || SETS_CONDITION.test(text),
    words,
  };
}

/** The stance of a verb that follows another clause and states none of its own. */
function continuedStance(
  previous: Clause,
  { joints, isBare }: { joints: readonly string[]; isBare: boolean },
  following: readonly Piece[],
): Stance {
  if (joints.length === 0 || !joints.every((joint) => LIST_JOINTS.has(joint))) return "asked";
  const isAlternative = joints.includes("or") || joints.includes("nor");
  switch (previous.stance) {
    case "forbidden": {
      // "Don't commit or push" and "don't commit and push" forbid both; "don't touch it, open a PR" does not.
      const listGoesOn = following.some((piece) => piece.joints.some(({ lower }) => /^n?or$/.test(lower)));
      const sharesBan =
        previous.object.length === 0 && (isBare || joints.includes("and") || joints.includes(":"));
      if (isAlternative || sharesBan || (listGoesOn && !joints.includes("and"))) return "forbidden";
      // "Don't merge the branch and deploy it" can be read either way, so it gives nothing.
      const isHandover = /^(?:version_control|operate)$/.test(activityOf(previous.verb));
      return isHandover && joints.join() === "and" ? "described" : "asked";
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
