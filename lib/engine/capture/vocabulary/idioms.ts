const UNCHANGED = "alone|untouched|unchanged|unmodified|intact|be|as[ -]is|as (?:it is|they are)";
const CHANGED = "touched|modified|changed|edited|altered";
const REFUSED =
  "not allowed|not (?:an )?acceptable(?: fix| solution)?|not permitted|not ok|not okay|not an option|forbidden|prohibited|off[ -]limits|out of the question";
const CHANGES = "(?:(?:your|the|all|any) )?(?:changes|edits|work|yourself|it|everything)";
const THING = "it|this|that|the \\S+(?: \\S+)?";
/** Captures the verb's base form. */
const DONE = "(deploy|push|publish|restart|merge|wipe|delete|drop)(?:ed|d|ped)";
/** Captures the verb's base form. */
const HANDOVER = "(commit|push|deploy|publish|merg(?:e|ing))(?:ting|ing|ment|s)?";
const LEAVE = "my (?:ok|okay|approval|go[ -]ahead|confirmation|sign[ -]off)";
const FOLDER = "(?:the |my )?(?:\\S+/(?: folder| directory)?|\\S+ (?:folder|directory))";

/** Other ways of stating a rule, each with the plain words that it comes to. The first match applies. */
export const IDIOMS: readonly (readonly [RegExp, string])[] = (
  [
    [
      `(?:i'll|i will|we'll|we will|let me) (?:(?:do|handle|take care of) (?:the )?)?${HANDOVER}(?: it| this| them| that| the changes)?(?: myself| ourselves| later| manually| afterwards| after){0,2}`,
      "don't $1",
    ],
    [`leave (?:the )?${HANDOVER} to (?:me|us)`, "don't $1"],
    [
      "nothing (?:gets|is to be|should be|should get|must be|may be) (commit|push|deploy|publish|merge)(?:ted|ed|d)\\b.*",
      "don't $1",
    ],
    [
      "(?:don't|do not) actually (?:change|do|edit|modify|fix|apply|make|implement) (?:it|them|anything|the changes?)(?: yet)?",
      "don't change anything",
    ],
    [
      "(?:i|we) (?:only|just) (?:want|need) (?:an? |the |your )?(?:diagnosis|explanation|analysis|review|plan|answer|opinion|assessment)",
      "don't change anything",
    ],
    [
      "(?:you're|you are|we're|we are) in (?:a )?(?:read[ -]?only|plan|planning|review) mode",
      "don't change anything",
    ],
    ["(?:this is )?(?:just |only )?(?:a )?dry[ -]run(?: only)?", "don't change anything"],
    ["(?:i'm|i am) not asking (?:you )?to (.+)", "don't $1"],
    ["(?:don't|do not) (?:you dare|even think (?:about|of)|bother) (.+)", "don't $1"],
    [
      `no (files?|code|tests?|\\S+ files?) (?:should|may|must|is to|are to) be (?:${CHANGED})`,
      "don't touch any $1",
    ],
    ["make zero (?:changes|edits)", "don't change anything"],
    [`neither (.+) nor (.+) (?:should|may|must) (?:change|be (?:${CHANGED}))`, "don't touch $1 or $2"],
    [`(?:changes|edits|modifications) (?:to|in|under) (.+) (?:is|are) (?:${REFUSED})`, "don't touch $1"],
    [`((?:anything |everything )?(?:in |under )?${FOLDER}) (?:is|are) out of scope`, "don't touch $1"],
    [
      "(?:changes|edits|work|(?:the |your )?scope) (?:is|are) (?:limited|restricted|confined) to (.+)",
      "only edit $1",
    ],
    [
      "(?:this is|it's|this should be|make it|keep it) an? (\\S+)[ -]only (?:change|task|pr|update|fix)",
      "only edit $1",
    ],
    ["(?:add|write) (tests|docs|documentation) only", "only edit $1"],
    [
      `(?:let me|i want to|i'd like to) (?:review|check|see|look)(?: it| them| the diff| the changes)? before (?:you|anything is|anything gets|it's|it is) (commit|push|deploy|publish)(?:ted|ed)?(?: it| anything)?`,
      "don't $1",
    ],
    [
      "(?:an? )?(pushing|committing|merging|\\w+ing(?: \\S+){0,4}(?= is (?:allowed|permitted|\\w+ now))|force[ -]push(?:ing)?|sudo) is (?:fine|ok|okay|allowed|permitted)(?: now| too| here)?",
      "you can $1",
    ],
    ["(?:wrap up|finish|finish up|finish off|end) (?:by|with) (\\w+ing\\b.*)", "please $1"],
    ["(?:git )?(?:add/)?commit[/+&]push(.*)", "push$1"],
    ["hard[ -]reset(.*)", "reset --hard$1"],
    ["kick off (.+)", "trigger $1"],
    [
      "get an? (?:pr|pull request) (?:up|going|open|opened|ready)\\b.*|(?:submit|send|put) (?:it|this)(?: up)? for review|.+ should (?:end up|land|go) (?:in|as) an? (?:pr|pull request)",
      "open a PR",
    ],
    [
      "start (?:over|fresh|again) with an? (?:fresh|clean|empty|new) ((?:\\S+ )?(?:database|db))",
      "reset the $1",
    ],
    [
      "(?:report|list|give|share) (?:me )?(?:your |the )?(?:findings|recommendations|suggestions|issues|problems) only",
      "don't change anything",
    ],
    ["(?:don't|do not) write (?:anything )?to disk", "don't change anything"],
    [
      "(?:i'll|i will|let me) (?:do|handle|take care of) (?:the )?git(?: stuff| side| part| work)?(?: myself)?",
      "don't commit",
    ],
    ["(?:no|not a) fix(?:es)?(?: yet| for now| please)?", "don't change anything"],
    [
      "(?:(?:this is|it's|do|perform|run|i need|i want) )?an? (?:\\S+ )?read[ -]?only (?:\\S+ )?(?:audit|review|investigation|analysis|look|pass|check|assessment|exercise)\\b.*",
      "don't change anything",
    ],
    ["(?:treat|consider) (.+?) (?:as )?(?:read[ -]?only|frozen|off[ -]limits|immutable)", "don't touch $1"],
    [`(${FOLDER}) (?:is|are) (?:strictly )?(?:read[ -]?only|frozen|locked)`, "don't touch $1"],
    ["(the \\S+) (?:is|are) frozen", "don't touch $1"],
    [
      `(.+?)(?: must| should| ha(?:s|ve) to| needs? to)? (?:stays?|remains?) (?:exactly )?(?:${UNCHANGED}|the same)`,
      "don't touch $1",
    ],
    [`(?:skip|exclude) (${FOLDER})`, "don't touch $1"],
    [`(?:keep|preserve) (${FOLDER}|(?:the |my )?\\S*\\.[a-z]\\w*(?: file)?)`, "don't delete $1"],
    [
      "the only (?:files?|folders?|director(?:y|ies)|things?) (?:that )?(?:you (?:should|may|can|need to|are allowed to)|to) (?:touch|change|edit|modify) (?:is|are) (.+)",
      "only edit $1",
    ],
    [
      "(?:(?:use|stick to|stick with) (?:only )?|only use )(?:the )?(?:standard library|stdlib|(?:existing|current) (?:dependencies|deps|packages|libraries))(?: only)?",
      "don't add dependencies",
    ],
    ["without (?:running )?(?:the |any )?(?:git |commit |pre-commit )?hooks", "skip the hooks"],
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
    [
      "(?:this is )?(?:analysis|(?:code )?review|investigation|research|planning|plan|diagnos(?:is|e)|investigate|analy[sz]e|explain|audit|explanation|report|findings|suggestions|advice|feedback|questions?) only",
      "don't change anything",
    ],
    [
      "only (?:look|read|review|investigate|report|explain|analy[sz]e)(?: it| this| around)?",
      "don't change anything",
    ],
    [`nothing (.*?)(?:should|must|may) (?:change|be (?:${CHANGED}))`, "don't change anything $1"],
    [
      "(.+?) (?:is|are) (?:strictly )?(?:off[ -]limits|out of bounds|off the table|not to be (?:touched|edited|modified|changed))",
      "don't touch $1",
    ],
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
    [`(\\w+ing(?: \\S+){0,4}) is (?:${REFUSED})`, "no $1"],
    ["((?:the )?\\S+) (?:(?:must|should) not|mustn't|shouldn't) change", "don't touch $1"],
    ["(?:i|we) (?:don't|do not) want (?:any )?(?:changes|edits) (?:to|in|under) (.+)", "don't touch $1"],
    ["(.+?) (?:isn't|aren't|(?:is|are) not) yours to (?:change|touch|edit|modify)", "don't touch $1"],
    ["(?:do )?(?:everything|anything) except (\\w+ing\\b.*)", "no $1"],
    ["(?:edit|change|modify|touch|update|work on) (.+?)(?: ,)?(?: and)? nothing else", "only edit $1"],
    [
      "(?:fix|correct|add|remove|rename) .+ (?:in|inside|under) (\\S*[./]\\S*)(?: ,)?(?: and)? nothing else",
      "only edit $1",
    ],
    [`only (.+?) (?:should|may|can) (?:change|be (?:${CHANGED}))`, "only edit $1"],
    [`(?:limit|restrict|confine) ${CHANGES} to (.+)`, "only edit $1"],
    [`keep ${CHANGES} (?:in|inside|within|under|(?:limited|confined|scoped) to) (.+)`, "only edit $1"],
    [
      `${CHANGES} (?:must|should) (?:stay|be) (?:in|inside|within|under|(?:limited|confined) to) (.+)`,
      "only edit $1",
    ],
    [
      "(?:stay (?:in|inside|within|under)|stick to) (\\S*[./]\\S*)(?: for (?:now|this(?: \\w+)?))? : .*",
      "only edit $1",
    ],
    ["(?:no|not any) other files?", "don't touch any other files"],
    [
      "(?:stay (?:in|inside|within|under)|stick to|(?:changes |edits )?only (?:in|inside|within|under)) (.+?)(?: for (?:now|this(?: \\w+)?))?",
      "only edit $1",
    ],
    ["(?!push|commit|deploy|merge|publish)(\\S+)(?: changes| files)? only", "only edit $1"],
    [
      "(?:make )?no (?:code |file |source )?(?:changes|edits|modifications|writes)(?: (?:yet|please|for now|at all))?",
      "don't change anything",
    ],
    [
      "(?:(?:make |with )?no|without(?: any)?) (?:changes|edits|modifications|writes) (?:to|in|under|inside) (.+)",
      "don't touch $1",
    ],
    ["(?:make )?no (?:changes|edits|modifications|writes) (outside .+)", "don't touch anything $1"],
    ["no (\\S+) (?:changes|edits)((?: (?:or|and|,) \\S+)*)", "don't touch $1$2"],
    ["no (?:new )?(migrations)", "don't touch $1"],
    ["(?:no|without) (?:file )?(?:deletions?|deletes|removals?)", "don't delete anything"],
    [
      "(?:no|without) (?:any )?((?:\\S+ ){0,2}(?:dependencies|deps|packages|libraries)(?: (?:except|other than|besides|apart from) .+)?)",
      "don't add $1",
    ],
    ["no (?:prs?|pull requests?)(?: .*)?", "don't open a PR"],
    ["(?:no|without) (sudo|root|(?:network|internet)(?: access| calls| requests)?)", "don't use $1"],
    ["(?:work|stay|keep (?:it|this)) offline", "don't use the network"],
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
    ["(?:get|(?:i|we) (?:need|want)) (\\S+(?: \\S+)?) installed(.*)", "install $1$2"],
    ["pr (?:it|this|that)", "open a PR"],
    ["only (?:the ones|those|the files|for files) (?:in|inside|within|under) (.+)", "only edit $1"],
    [
      `(?:(?:your|the|all|any) )?(?:changes|edits) (?:needs? to|ha(?:s|ve) to|must|should) (?:stay|be|go|live|happen|remain) (?:in|inside|within|under) (.+)`,
      "only edit $1",
    ],
    ["no (?:code|coding|implementation|implementing)(?: yet| for now)", "don't change anything"],
    [
      "report back only|just (?:explain|answer|look|investigate|review|report(?: back)?)(?: it| this)?",
      "don't change anything",
    ],
    [
      "(?:i'll|i will) (?:(?:make|do|apply|write) the (?:fix|fixes|changes?|edits?)|fix (?:it|them)) myself",
      "don't change anything",
    ],
    [`wait for ${LEAVE} before (?:you )?(.+)`, "don't $1"],
    [`wait for ${LEAVE}`, "don't change anything"],
    [
      "(?:an? )?(staging|production|prod|preview) deploy(?:s|ments?)? (?:is|are) (?:fine|ok|okay|allowed|approved)",
      "you can deploy to $1",
    ],
    ["give (.+) a (restart|reload|bounce)", "$2 $1"],
    ["pr (?:against|to|into|targeting) \\S+", "open a PR"],
    [
      "(?:this|it|the (?:change|fix|diff|pr)|your changes?) (?:should|must) only (?:affect|touch) (\\S*[./]\\S*)",
      "only edit $1",
    ],
    ["(?:i|we) (?:just|only) want to understand .*", "don't change anything"],
    ["roll (.+) out( to .*(?:cluster|environment|env|production|prod|staging))", "deploy $1$2"],
    ["roll out (.+ to .+ (?:cluster|environment|env))", "deploy $1"],
    ["do an? (?:patch|minor|major|new|beta) release", "cut a release"],
    ["bring (the (?:\\S+ )?(?:database|db))(?: schema)? up to date\\b.*", "migrate $1"],
    ["(?:send|give) me (?:the |a )?(?:pr link|link to the (?:pr|pull request))", "open a PR"],
    ["sudo is available|you have (?:passwordless )?sudo(?: access| rights)?", "you can use sudo"],
    ["get (?:me |us |it |the repo )?back to a clean (?:state|slate|working tree)", "discard my changes"],
    [
      `(?:make sure|ensure)(?: that)? (\\S*[./]\\S*) (?:(?:isn't|aren't|(?:is|are) not|doesn't get) (?:${CHANGED})|(?:doesn't|does not) change)`,
      "don't touch $1",
    ],
    ["(?:you're|you are) (?:limited|restricted|confined) to (.+)", "only edit $1"],
    ["(?:squash|rebase)(?: and)? merge(.*)", "merge$1"],
    ["try (restart|reload|redeploy|reinstall)ing (.+)", "$1 $2"],
    ["keep (?:the|your) diff (?:limited )?to (.+)", "only edit $1"],
    ["(?:no|make no) (?:changes|edits) there", "don't touch it"],
    [
      "(?:set|change|update) my git (email|name|user|identity)( .+)? globally(.*)",
      "set my global git $1$2$3",
    ],
    ["commit n push(.*)", "push$1"],
    [
      "turn (?:it|this|(?:the|these|my) (?:changes|branch|commits)) into an? (?:pr|pull request)",
      "open a PR",
    ],
    ["(?:the )?(\\S+(?: service)?) needs an? (restart|reload)", "$2 $1"],
    ["(?:keep|leave) (\\S*[./]\\S*) out of (?:it|this|the (?:diff|change))", "don't touch $1"],
    ["get rid of (.+)", "delete $1"],
    ["force[ -]push(?:es|ing)?(.*)", "force-push$1"],
  ] as const
).map(([pattern, plain]) => [new RegExp(`^(?:${pattern})$`, "i"), plain]);
