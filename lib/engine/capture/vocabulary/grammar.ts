import { wordSet } from "../prose";

/** Matches one of the phrases, written as regex source, and the space after it, at the start of a text. */
function opener(...phrases: string[]): RegExp {
  return new RegExp(`^(?:${phrases.join("|")})(?: |$)`, "i");
}

/** Words before a verb that change nothing. */
export const PADDING = opener(
  "also|now|just|simply|first|next|finally|lastly|afterwards?|after that|again|then|so|and|but|still|maybe|actually",
  "ok|okay|yes|yeah|yep|sure|alright|right|well|great|good|perfect|cool|thanks|hey|hi|lgtm|looks good|like|really",
  "quickly|carefully|immediately|permanently|temporarily|completely|manually|directly|safely|ever|even|absolutely",
  "btw|by the way|oh|um|fyi|ps|from now on|going forward|in future|from here on",
  "for now|for the moment|under any circumstances|whatever you do|all|try(?: to| and)?(?= (?!not)\\w)",
  "(?:when|once|after|if) (?:\\S+ ){0,4}?(?:done|finished|ready|green|pass|passes|passing|works|succeeds)",
);

/** Words that make what follows a request. */
export const ASKING = opener(
  "please|pls|plz|kindly|go ahead(?: and)?(?= \\w)|let's|lets|let us|help(?: me| us)?(?: to)?|time to",
  "(?:can|could|would|will) (?:you|u)(?: mind)?|(?:can|could) we",
  "(?:i|we)(?:'d| would)? (?:want|need|like)(?: for)?(?: you)? to|i wanna",
  "(?:you|we)(?:'ll| will)? (?:need to|have to|should|must)(?! not| never)|need to",
  "(?:make sure|be sure|remember)(?: to| you| that you)|(?:don't|do not|never) (?:forget|hesitate) to",
  "(?:your|the) (?:task|job|goal) is to|why (?:don't you|not)",
);

/** Words that permit what follows without asking for it. */
export const ALLOWING = opener(
  "(?:you|we) (?:can|may|could)(?! not| never)|feel free to",
  "(?:you're|you are)(?: now| also)? (?:allowed|free|welcome|cleared|ok|permitted|authori[sz]ed) to",
  "(?:it's|its|it is)(?: now| also)? (?:ok|okay|fine|safe|alright) to|(?:ok|okay|fine) to|you have (?:my )?permission to",
);

/** Words that forbid what follows. */
export const FORBIDDING = opener(
  "(?:(?:you|we) )?(?:must|should|shall|may) (?:not|never)|(?:you|we) (?:mustn't|shouldn't)|you (?:can't|cannot|can not)",
  "(?:you're|you are) not (?:allowed |permitted |supposed )?to|(?:i|we) (?:don't|do not) want(?: you)?(?: to)?",
  "(?:you're|you are) (?:forbidden|prohibited) (?:from|to)|(?:it's|it is) not (?:ok|okay|safe|allowed) to",
  "(?:i'd|i would) (?:rather|prefer)(?: that)? you (?:not|didn't|don't)",
  "(?:make sure|be sure|be careful|remember|ensure|try)(?: that)? (?:not to|to not|to never|you (?:don't|do not|never))",
  "under no circumstances?(?: should you)?|hold off(?: on)?|refrain from",
  "(?:always )?(?:ask(?: me| us)?|(?:check|confirm) with (?:me|us))(?: first)? before(?: you)?",
  "(?:stop|quit)(?= (?:pushing|committing|deploying|merging|touching|editing|modifying|changing|deleting)\\b)",
  // "No need to" and "don't just" excuse or add; they rule nothing out.
  "(?:don't|do not|not)(?! (?:just|only|merely|need|have to)\\b)|no(?! need\\b)(?: more)?",
  "never|avoid|without|instead of|rather than|neither|nor",
);

/** Where one piece of a sentence ends and the next may begin. */
export const JOINTS = wordSet(", ; : - -- ( ) & && + and or nor but then so plus");
/** Joints that also stand between the items of a list. */
export const LIST_JOINTS = wordSet(", : ( ) & + and or nor");

/** Opens a clause even with no joint before it, as in speech. */
export const UNMARKED_OPENING = opener(
  "without|with no (?:changes|edits) (?:to|in)|instead of|rather than|please|(?:can|could|would) you|go ahead|make sure|i (?:want|need) you|feel free",
  "(?:don't|do not|never) (?:touch|modify|edit|change|push|commit|deploy|delete|merge|install|publish|add)",
  "only (?:touch|modify|edit|change)|leave \\S+(?: \\S+){0,2} alone|after that|when you're done",
  "not (?:to|in|on) (?:prod|production|staging|main|master)",
);
/** Speech has no punctuation at all, so a few unmistakable requests open a clause too. */
export const SPOKEN_OPENING = opener(
  "(?:open|create|raise) an? (?:pr|pull request)|(?:push|deploy|commit|restart|publish|merge|fix) (?:it|that|this)",
  "just (?:deploy|push|commit|fix|edit|change|open|tell|explain|review)",
  "no (?:deleting|pushing|committing|new dependencies)",
);
/** After one of these, an opening belongs to the same clause: "a linter that says don't push". */
export const BINDS_NEXT = wordSet(
  "i we you they it that which who to not can will should would when if says say said saying tells like users people",
);

/** What follows these gives a reason, a time or a condition, and is not itself asked for. */
export const SUBORDINATORS = wordSet(
  "because since so if when whenever once after before until unless while where whether how why which",
);

/** A verb that has a subject, and so makes a statement. */
export const FINITE_VERBS =
  wordSet(`is are was were isn't aren't wasn't has hasn't had does doesn't did didn't won't will
  would should shouldn't must mustn't can can't cannot seems looks keeps fails failed crashes crashed breaks broke hangs
  hung works worked takes took throws returns gets gives needs happens stopped times timed went it's that's there's i'm i'll
  i've we're we'll we've they're says said causes caused succeeded succeeds finished started`);

/** Commands that are as often the subject of a report: "Deploy to production fails". */
export const NOUN_LIKE_VERBS =
  wordSet(`push force force-push deploy redeploy merge release publish commit delete drop
  restart reload reboot install update upgrade rollback back backup count free label mark request schedule trigger retry build reset discard post upload call run test start stop rebase
  disable remove truncate git npm kubectl terraform docker sudo`);

/** A verb before one of these is part of a name: "push notification", "deploy script". */
export const COMPOUND_HEADS =
  wordSet(`notification notifications script scripts button buttons handler handlers hook hooks
  pipeline pipelines workflow workflows step steps job jobs notes conflict conflicts message messages history logic
  command commands flow process dialog modal endpoint function method key keys event events sort queue guide
  instructions docs config preview status failure failures error errors time date candidate`);

export const DETERMINERS = wordSet(
  "the a an my our your this that these those it them all any every everything its their",
);

/** A clause that goes on to say what some software does; verbs joined to it are the software's, not the agent's. */
export const EMBEDS_BEHAVIOUR =
  /\b(?:scripts?|workflows?|jobs?|pipelines?|actions?|hooks?|commands?|buttons?|endpoints?|functions?|methods?|tools?|bots?|options?|flags?|way|ability|steps?|guide|instructions|tasks?|targets?|users?|people|admins?|ci)(?: (?!so )\S+)? (?:to|that|which|should|will|can|for \w+ing) |\bso (?:that )?(?:it|they) \w+s |\bhow (?:to|do|we|i|you|can)\b|\b(?:whether|make sure|ensure)\b/i;
/** Before a colon, it leads to the steps of something that is to be built or written down. */
export const ANNOUNCES_BEHAVIOUR =
  /^(?:please )?(?:add|write|create|build|document|describe|draft) .{0,200}\b(?:scripts?|workflows?|jobs?|pipelines?|hooks?|commands?|buttons?|flags?|options?|runbooks?|guides?|checklists?|process|procedure)(?: (?:that|which|with|to)(?: \S+){0,4})?$|^(?:it|the \S+(?: \S+)?) (?:should|must|will)$/i;
/** Someone other than the agent does, did or might do what follows. */
export const OTHERS_ACT =
  /\b(?:(?:i|we|they)(?:'ll| will|(?:'m| am|'re| are) going to| usually| always| normally| tried| used to| plan to)|what (?:happens )?(?:if|when)|should (?:i|we)|tells? (?:people|users|you|us) to)\b/i;
/** Makes a ban hold only for a time. */
export const SETS_CONDITION = / (?:until|unless|before|if|without) /i;

/** Closing steps that are the agent's even after such a clause. */
export const HANDS_IN_WORK =
  /^(?:(?:open|create|raise|submit) (?:an?|the) (?:draft )?(?:pr|pull request)|(?:commit|push)(?: it| this| the (?:changes|branch))?$)/i;

/** What follows a colon after these is someone else's words, or work for another time. */
export const REPORTS_SPEECH =
  /\b(?:says?|said|reads|prints|shows|wrote|message|error|logs?|output|example|e\.g\.|(?:i|we) (?:did|tried|ran)|^steps|reproduce|repro(?: steps)?|expected|actual|later|next (?:week|sprint|month))$/i;
