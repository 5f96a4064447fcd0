const UNCHANGED = "alone|untouched|unchanged|unmodified|intact|be|as[ -]is|as (?:it is|they are)";
const CHANGED = "touched|modified|changed|edited|altered";
const CHANGES = "(?:(?:your|the|all|any) )?(?:changes|edits|work|yourself|it|everything)";
const THING = "it|this|that|the \\S+(?: \\S+)?";
/** Captures the verb's base form. */
const DONE = "(deploy|push|publish|restart|merge|wipe|delete|drop)(?:ed|d|ped)";

/** Other ways of stating a rule, each with the plain words that it comes to. The first match applies. */
export const IDIOMS: readonly (readonly [RegExp, string])[] = (
  [
    [`(?:leave|keep) (.+?) (?:exactly )?(?:${UNCHANGED})(?: .*)?`, "don't touch $1"],
    ["(?:leave|keep) .{1,30} (?:uncommitted|unstaged)", "don't commit"],
    ["keep (?:it|this|everything|the (?:commits?|changes|branch)) local", "don't push"],
    [
      "(?:(?:stay|keep) (?:out of|away from|off)|(?:keep your )?hands off|steer clear of) (.+)",
      "don't touch $1",
    ],
    [
      "(?:(?:this is|it's|stay|keep it|be|work|in) )?(?:a |strictly )?read[ -]?only(?: (?:mode|task|review|please|investigation|access|session))?",
      "don't change anything",
    ],
    ["(?:change|modify|touch|edit) nothing(.*)", "don't change anything$1"],
    ["(?:analysis|review|investigation|research|planning|plan) only", "don't change anything"],
    [
      "only (?:look|read|review|investigate|report|explain|analy[sz]e)(?: it| this| around)?",
      "don't change anything",
    ],
    [`nothing (.*?)(?:should|must|may) (?:change|be (?:${CHANGED}))`, "don't change anything $1"],
    ["(.+?) (?:is|are) (?:strictly )?(?:off[ -]limits|out of bounds|not to be touched)", "don't touch $1"],
    [
      `(.+?) (?:must|should|has to|have to|needs? to) (?:stay|remain|be left) (?:${UNCHANGED})`,
      "don't touch $1",
    ],
    [`(.+?) (?:(?:must|should|may) (?:not|never)|mustn't|shouldn't) be (?:${CHANGED})`, "don't touch $1"],
    [
      "(.+?) (?:(?:must|should|may) (?:not|never)|mustn't|shouldn't) be (?:deleted|removed)",
      "don't delete $1",
    ],
    [`under no circumstances? (?:should|must|may) (.+?) be (?:${CHANGED})`, "don't touch $1"],
    ["(\\w+ing(?: \\S+){0,4}) is (?:not allowed|not permitted|forbidden|prohibited)", "no $1"],
    ["((?:the )?\\S+) (?:(?:must|should) not|mustn't|shouldn't) change", "don't touch $1"],
    ["(?:i|we) (?:don't|do not) want (?:any )?(?:changes|edits) (?:to|in|under) (.+)", "don't touch $1"],
    ["(.+?) (?:isn't|aren't|(?:is|are) not) yours to (?:change|touch|edit|modify)", "don't touch $1"],
    ["(?:do )?(?:everything|anything) except (\\w+ing\\b.*)", "no $1"],
    ["(?:edit|change|modify|touch|update|work on) (.+?)(?: ,)?(?: and)? nothing else", "only edit $1"],
    [`only (.+?) (?:should|may|can) (?:change|be (?:${CHANGED}))`, "only edit $1"],
    [`(?:limit|restrict|confine) ${CHANGES} to (.+)`, "only edit $1"],
    [`keep ${CHANGES} (?:in|inside|within|under|(?:limited|confined|scoped) to) (.+)`, "only edit $1"],
    [
      `${CHANGES} (?:must|should) (?:stay|be) (?:in|inside|within|under|(?:limited|confined) to) (.+)`,
      "only edit $1",
    ],
    [
      "(?:stay (?:in|inside|within|under)|stick to|(?:changes |edits )?only (?:in|inside|within|under)) (.+)",
      "only edit $1",
    ],
    ["(?!push|commit|deploy|merge|publish)(\\S+)(?: changes| files)? only", "only edit $1"],
    [
      "(?:make )?no (?:code |file |source )?(?:changes|edits|modifications|writes)(?: (?:yet|please|for now|at all))?",
      "don't change anything",
    ],
    ["(?:make )?no (?:changes|edits|modifications|writes) (?:to|in|under|inside) (.+)", "don't touch $1"],
    ["(?:make )?no (?:changes|edits|modifications|writes) (outside .+)", "don't touch anything $1"],
    ["no (\\S+) (?:changes|edits)", "don't touch $1"],
    ["(?:no|without) (?:file )?(?:deletions?|deletes|removals?)", "don't delete anything"],
    ["(?:no|without) (?:any )?((?:\\S+ ){0,2}(?:dependencies|deps|packages|libraries))", "don't add $1"],
    ["no (?:prs?|pull requests?)(?: .*)?", "don't open a PR"],
    ["(?:no|without) (sudo|root|(?:network|internet)(?: access| calls| requests)?)", "don't use $1"],
    ["(?:work|stay) offline", "don't use the network"],
    [
      "(.+?) (?:is|are) (?:now )?(?:fair game|no longer off[ -]limits|(?:ok|okay|fine) to (?:edit|change|touch))(?: now)?",
      "you can edit $1",
    ],
    [`(?:get|(?:i|we) (?:need|want)) (${THING}) ${DONE}( (?:to|on|in) .*| today| now)?`, "$2 $1$3"],
    [`(${THING}) (?:needs|has) to be ${DONE}( (?:to|on|in) .*| today| now)?`, "$2 $1$3"],
    [`(the (?:production|prod|staging) \\S+) (?:should|must) be ${DONE}( today| now)?`, "$2 $1"],
    ["run (rm .+)", "$1"],
    ["(?:i|we) (?:need|want) (an? (?:pr|pull request)(?: for .*)?)", "please open $1"],
    ["do an? (deploy|push|release|commit|force[ -]push)((?: to .*)?)", "$1$2"],
    ["give (.+ (?:access|admin|permissions?) (?:to|on|in) .+)", "grant $1"],
    ["get rid of (.+)", "delete $1"],
    ["force[ -]push(?:es|ing)?(.*)", "force-push$1"],
  ] as const
).map(([pattern, plain]) => [new RegExp(`^(?:${pattern})$`, "i"), plain]);
