import {
  ALLOWING,
  ASKING,
  COMPOUND_HEADS,
  DETERMINERS,
  FINITE_VERBS,
  FORBIDDING,
  NOUN_LIKE_VERBS,
  PADDING,
  SUBORDINATORS,
} from "../vocabulary/grammar";
import { IDIOMS } from "../vocabulary/idioms";
import { baseVerb, isVerb } from "../vocabulary/verbs";

export type Stance = "asked" | "allowed" | "forbidden" | "described";

/** How a run of words begins. */
export interface Opening {
  /** Set when the words themselves say it: "please", "you can", "don't". */
  stance: Exclude<Stance, "described"> | undefined;
  /** The command, in its base form, if the words give one. */
  verb: string | undefined;
  /** The words after the verb, up to any reason or condition. */
  object: string[];
  /** "only edit …". */
  isExclusive: boolean;
  /** How many words come before the request proper. */
  preamble: number;
}

const ANY_IDIOM = new RegExp(IDIOMS.map(([pattern]) => pattern.source).join("|"), "i");
/** Here the condition is the point: "let me review before you commit". */
const WAITS_FOR_REVIEW = /^(?:let me|i want to|i'd like to) (?:review|check|see|look) |^wait for /i;
/** Closing words that leave an idiom's meaning as it is. */
const AFTERTHOUGHT =
  /(?: (?:for now|for you|for the moment|for this (?:one|task|pr|change)|at this (?:point|stage)|this time|right now|at all|yet|today|please|pls|though|here|thanks)){1,2}$/i;
/** What people add to a ban in chat. It is dropped only there, where misreading it could grant nothing. */
const CHATTER =
  /(?: (?:tho(?:ugh)?|lol|lmao|ha(?:ha){1,4}|btw|fyi|ofc|obviously|of course|thx|ty|thank you|thanks|cheers|pl[sz]|please|ok(?:ay)?|alright|bro|dude|mate|man|ffs|again|anymore|either|ever|rn|atm|just yet|yet|for now|this time|at all|under any circumstances|no matter what|[:;]-?[dp3/]?|\^\^|<3)| ?[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?){1,6}$/iu;
const MAX_LEAD_INS = 8;
const STANCE_WORDS = [
  ["asked", ASKING],
  ["allowed", ALLOWING],
  ["forbidden", FORBIDDING],
] as const;

/** `inherited` is the stance of a list that the words continue: "without committing or | pushing". */
export function readOpening(words: readonly string[], inherited?: Opening["stance"]): Opening {
  let rest = words.join(" ");
  let stance = inherited;
  let isExclusive = false;
  let preamble = 0;

  for (let step = 0; step < MAX_LEAD_INS; step++) {
    rest = inPlainWords(rest, stance);
    if ((stance === "forbidden" || /^(?:no|leave|keep|only) /i.test(rest)) && CHATTER.test(rest)) {
      rest = inPlainWords(rest.replace(CHATTER, ""), stance);
    }
    const stated = STANCE_WORDS.find(([, pattern]) => pattern.test(rest));
    const lead = (stated?.[1] ?? PADDING).exec(rest)?.[0] ?? /^only /i.exec(rest)?.[0];
    if (lead === undefined) break;
    if (stated && stance !== "forbidden") stance = stated[0];
    isExclusive ||= /^only /i.test(lead);
    if (stance !== "forbidden" && stance !== "allowed" && !isExclusive)
      preamble += lead.trim().split(" ").length;
    rest = rest.slice(lead.length);
  }

  const main = mainPart(rest.split(" ").filter(Boolean));
  const verb = commandOf(main, stance);
  return { stance, verb, object: verb === undefined ? main : main.slice(1), isExclusive, preamble };
}

function inPlainWords(text: string, stance: Opening["stance"]): string {
  const main = WAITS_FOR_REVIEW.test(text) ? text : mainPart(text.split(" ")).join(" ");
  const plain =
    fromIdiom(main) ?? (AFTERTHOUGHT.test(main) ? fromIdiom(main.replace(AFTERTHOUGHT, "")) : undefined);
  if (plain === undefined) return text;
  // "Don't leave X untouched" is no rule against touching X.
  return stance === "forbidden" && /^(?:don't|only|you can) /.test(plain) ? text : plain;
}

function fromIdiom(text: string): string | undefined {
  const idiom = ANY_IDIOM.test(text) ? IDIOMS.find(([pattern]) => pattern.test(text)) : undefined;
  return idiom && text.replace(...idiom).trim();
}

function mainPart(words: string[]): string[] {
  const end = words.findIndex(
    (word, index) => index > 0 && (SUBORDINATORS.has(word.toLowerCase()) || /^without$/i.test(word)),
  );
  return end === -1 ? words : words.slice(0, end);
}

function commandOf(words: readonly string[], stance: Opening["stance"]): string | undefined {
  const [first = "", second = ""] = words.slice(0, 2).map((word) => word.toLowerCase());
  // Only after words such as "no", "without" or "would you mind" is "deleting" a command.
  const verb = isVerb(first) ? first : stance && !first.endsWith("ed") ? baseVerb(first) : undefined;
  if (verb === undefined || (stance !== undefined && verb === first) || DETERMINERS.has(second)) return verb;
  if (FINITE_VERBS.has(second)) return undefined;
  if (!NOUN_LIKE_VERBS.has(verb)) return verb;
  const isName = COMPOUND_HEADS.has(second) && /^(?:push|deploy|merge|release|publish|commit)$/.test(verb);
  return isName || makesStatement(words) ? undefined : verb;
}

/** Whether the words have a subject and verb of their own, before any relative clause. */
export function makesStatement(words: readonly string[]): boolean {
  for (const word of words) {
    const lower = word.toLowerCase();
    if (FINITE_VERBS.has(lower) || lower === "i" || lower === "we" || lower === "they") return true;
    if (lower === "that" || lower === "what" || lower === "whatever") return false;
  }
  return false;
}
