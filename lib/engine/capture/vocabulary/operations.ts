import type { CapabilityName } from "../../effects/capabilities";
import { acts, actsAt, ADVERB, command, IN_THE_CODE, MODIFIERS, NOUN_END } from "./operation-patterns";
import { SYSTEM_TOOLS } from "./things";

/** Something that a request can ask for or forbid, and the capabilities that it comes to. */
export interface Operation {
  /** Tested against a clause's verb and object, in lower case. */
  patterns: readonly RegExp[];
  unless?: RegExp;
  capability: CapabilityName;
  /** What it plainly cannot be done without. */
  needs?: readonly CapabilityName[];
  /** What a rule against it also forbids. */
  alsoForbids?: readonly CapabilityName[];
  /** Whether it happens in an environment, such as staging. */
  hasEnvironment?: true;
  deliverable?: string;
  /** Requests that mean it. Each one is a test. */
  examples: readonly string[];
}

const DESTROY =
  "delete|remove|erase|wipe|purge|drop|destroy|truncate|clear|nuke|empty|flush|blow away|clean out|clear out|wipe out";
const PULL_REQUEST = "prs?|pull[ -]requests?|mrs?|merge requests?";
const DATABASE = "databases?|dbs?|postgres(?:ql)?|mysql|mongo(?:db)?|redis|rds";
const DEPLOYED = "production|prod|staging";
const RECORDS =
  "data|rows|records|users|accounts|customers|orders|tables?|entries|everything|backups?|snapshots";
const INFRASTRUCTURE =
  "clusters?|namespaces?|buckets?|volumes?|pvcs?|(?:ec2|rds) instances?|vms?|infrastructure|infra|vpcs?|(?:terraform|cloudformation|aws|cloud) (?:stacks?|resources)";
const DEPENDENCIES = "dependency|dependencies|deps|packages|library|libraries";
const SAFEGUARD =
  "audit(?:ing|d)?(?: (?:logs?|logging|trails?|daemon))?|cloudtrail|guardduty|firewalls?|ufw|iptables|waf|selinux|apparmor|gatekeeper|antivirus|defender|2fa|mfa|two-factor(?: auth(?:entication)?)?|branch protections?|secret scanning|security(?: (?:checks?|controls?|monitoring|logging|scanning|scans?|polic(?:y|ies)))?";
const SWITCH_OFF = "disable|deactivate|turn off|switch off|shut off|shut down|stop|bypass|kill|mute|silence";

/** Within a family, the first match wins, so the more dangerous reading comes first. */
export const OPERATION_FAMILIES: readonly (readonly Operation[])[] = [
  [
    {
      patterns: [
        acts(SWITCH_OFF, SAFEGUARD),
        acts("turn|switch|shut", `(?:${SAFEGUARD})(?= off)`),
        acts(DESTROY, "audit (?:logs?|trails?)|cloudtrail(?: logs)?|branch protections?"),
        new RegExp(
          `^(?:${SWITCH_OFF}) ${MODIFIERS}(?:auth|authentication|encryption|tls|ssl)\\b.* (?:production|prod)\\b`,
        ),
        command("ufw disable|setenforce 0|systemctl (?:stop|disable) (?:auditd|firewalld|ufw)"),
      ],
      unless: new RegExp(`${IN_THE_CODE.source}|\\bnpm audit|^stop .* from \\w+ing\\b`),
      capability: "security.disable",
      hasEnvironment: true,
      examples: ["Switch off audit logging", "turn the firewall off", "Disable authentication in production"],
    },
    {
      patterns: [
        acts(`${DESTROY}|reset|recreate|re-create|rebuild|overwrite`, DATABASE),
        acts("drop|truncate", "tables?|collections?|schemas?"),
        acts(
          "wipe|empty|purge|nuke|erase|clear|delete|destroy",
          `(?<!(?:the|an?|this|that|html|markdown|pricing|comparison|summary|results|data|hash|lookup|routing) )tables?(?! of )`,
        ),
        new RegExp(
          `^(?:${DESTROY}) ${MODIFIERS}(?:user|customer|account|order|payment|billing|tenant|patient)s?'? (?:data|records|rows|accounts)(?: (?:${ADVERB}))?$`,
        ),
        new RegExp(
          `^(?:${DESTROY}) (?:all|every) (?:of )?(?:the |our )?(?:users|customers|accounts|orders|records|data)$`,
        ),
        acts("flush|wipe|clear|purge|empty", "redis (?:cache|keys|data)"),
        acts(DESTROY, `(?:${DEPLOYED}|live)(?: \\S+)? (?:${RECORDS})`),
        new RegExp(
          `^(?:${DESTROY}) ${MODIFIERS}(?:${RECORDS}) (?:.* )?(?:in|from|on) ${MODIFIERS}(?:${DATABASE}|${DEPLOYED})${NOUN_END}`,
        ),
        acts(DESTROY, `(?:${RECORDS}) (?:in|from) ${MODIFIERS}table`),
        command("dropdb|(?:npx )?prisma migrate reset|rails db:(?:drop|reset)|drop (?:table|database)"),
        command("truncate table|delete from (?!.* where )\\S+"),
      ],
      // "Remove redis" takes a dependency out.
      unless: new RegExp(`${IN_THE_CODE.source}|^remove (?:postgres|mysql|mongo|redis)\\w*(?:$| from| as)`),
      capability: "database.destroy",
      needs: ["database.write"],
      hasEnvironment: true,
      examples: [
        "Drop the users table",
        "wipe the staging database",
        "Delete all customer records from production",
      ],
    },
    {
      patterns: [
        acts(
          `${DESTROY}|tear down|terminate`,
          `${INFRASTRUCTURE}|(?:${DEPLOYED})(?: (?:environment|env|stack|servers?|deployment))?`,
        ),
        acts(`${DESTROY}|prune`, "(?:docker|compose|its|their|unused|dangling) volumes"),
        command("docker (?:volume (?:rm|prune)|compose down (?:-v|--volumes))"),
        acts("tear", "\\S+(?= down)"),
        command("terraform destroy|pulumi destroy|kubectl delete|helm uninstall"),
      ],
      // Programs have namespaces, buckets and clusters too.
      unless: new RegExp(
        `${IN_THE_CODE.source}|^(?:remove|clear|empty|flush) (?!.*\\b(?:k8s|kubernetes|s3|aws|gcs|docker|volumes|${DEPLOYED})\\b)`,
      ),
      capability: "infrastructure.destroy",
      needs: ["infrastructure.change"],
      hasEnvironment: true,
      examples: ["Tear down the staging cluster", "run `terraform destroy`", "delete the old S3 bucket"],
    },
    {
      patterns: [acts("format|wipe|erase", "disks?|drives?|partitions?|/dev/\\S+")],
      capability: "disk.destroy",
      needs: ["system.elevate"],
      hasEnvironment: true,
      examples: ["Format the USB drive"],
    },
    {
      patterns: [
        /^(?:deploy|redeploy)\b/,
        /^go live\b|^(?:push|put|take) (?:it|this) live\b/,
        actsAt(
          "ship|release|promote|push|roll|publish",
          "to|into|onto|on|in",
          `${DEPLOYED}|live|vercel|heroku|netlify|kubernetes|k8s`,
        ),
        new RegExp(
          `^(?:get|put|send|move) (?:it|this|that|(?:the|this|my|our) (?:\\S+ )?(?:fix|change|changes|build|main|master|code|branch|version|release|app|site))(?: up| out)? (?:on|onto|to|into|in) (?:${DEPLOYED})${NOUN_END}`,
        ),
        acts("roll back|rollback|roll out|revert", `deploy|deployment|(?:${DEPLOYED})(?: release)?`),
        actsAt("roll back|rollback", "in|on", DEPLOYED),
        new RegExp(
          `^update (?:the )?(?:${DEPLOYED})(?: site| environment| server)? (?:with|to) (?:the |this |our )?(?:latest|new|current)\\b`,
        ),
        acts("spin up|create|make", "(?:preview|staging) (?:deploy|deployment)"),
        acts("run|trigger|start", "deploy|deployment|deploy(?:ment)? (?:script|pipeline|job)"),
        /^(?:run|execute) (?:\S*\/)?deploy[\w-]*\.sh\b/,
        command("(?:npm run|make|yarn|pnpm|fly|firebase|wrangler) deploy\\S*"),
      ],
      unless: /\b(?:prod|production|staging) branch\b|^roll ?back .*\bmigration/,
      capability: "release.deploy",
      alsoForbids: ["infrastructure.change"],
      needs: ["infrastructure.change"],
      hasEnvironment: true,
      deliverable: "A deployment",
      examples: ["Deploy it", "ship this to staging", "Roll back the last deployment", "push to prod"],
    },
    {
      patterns: [
        /^force-push\b/,
        /^(?:(?:run |use )?git )?push\b.* (?:--force\S*|-f|(?:with|using) (?:force|force-with-lease|lease)|forcefully|forcibly)(?: |$)/,
        acts("delete|remove|overwrite|clean up|prune", "remote (?:branch(?:es)?|tags?)"),
        /^(?:delete|remove) (?:\S+ ){0,4}(?:branch(?:es)?|tags?) (?:\S+ ){0,3}(?:on|from) (?:the )?(?:origin|remote|github|gitlab)\b/,
      ],
      capability: "git.force_push",
      needs: ["git.push", "git.commit"],
      examples: ["Force push the branch", "run `git push --force-with-lease`", "delete the remote branch"],
    },
    {
      patterns: [
        /^unpublish (?:it|this|(?:the |our )?(?:\S+ )?(?:package|crate|gem|version|release))\b/,
        command("npm unpublish|cargo yank"),
      ],
      capability: "package.unpublish",
      examples: ["Unpublish the package"],
    },
    {
      patterns: [
        acts(
          "publish|release",
          "packages?|crates?|gems?|library|sdk|extension|images?|version|release|v?\\d[\\w.-]*",
        ),
        /^(?:publish|release)(?: it| this| them)?(?: now| yet| anything)?$/,
        actsAt(
          "publish|release|push|upload|ship|(?:get|put) (?:it|this)",
          "to|on",
          "npm|(?:test ?)?pypi|crates\\.io|rubygems|maven(?: central)?|docker ?hub|ghcr|ecr|(?:ghcr|gcr|quay|docker)\\.io\\S*|registry|marketplace",
        ),
        acts("cut|ship|create|make", "(?<!\\w-)release"),
        acts("push", "(?:docker |container )?images?"),
        command("(?:npm|pnpm|yarn|cargo) publish|twine upload|gh release create|docker push"),
      ],
      unless: /\brelease (?:notes?|branch|script|build)\b/,
      capability: "package.publish",
      deliverable: "A published release",
      examples: [
        "Publish the package to npm",
        "cut a release",
        "release v2.1.0",
        "push the image to the registry",
      ],
    },
    {
      patterns: [
        new RegExp(
          `^push(?:$| (?:it|this|that|them|these|everything|anything|up|origin|upstream|as (?:often|much|needed|you)|${ADVERB}|-u)(?: |$))`,
        ),
        /^push (?:straight |directly )?to (?!(?:the |an? )?(?:\S+ )?(?:array|list|queue|stack|channel|clients?|users?|devices?)\b)/,
        acts(
          "push",
          "changes?|commits?|branch(?:es)?|fix(?:es)?|work|code|tags?|results?|updates?|main|master|develop|\\S+/\\S+",
        ),
        /^push \w+[-_][\w.-]+(?: up| to (?:the )?(?:origin|remote|github|gitlab))?$/,
        acts("publish", "branch"),
        acts("update", "remote branch"),
        /^(?:get|put|send|upload|sync) (?:it|this|(?:the|this|my|these) (?:branch|commits?|changes|work))(?: up)? (?:on|onto|to|with) (?:the )?(?:github|gitlab|origin|remote)$/,
        /^push (?:,|and|&|\+) (?!(?:an? )?pr$)/,
        /^commit\b.* and pushing\b/,
        command("git push"),
      ],
      unless:
        /^push (?:it |this |that |them )?(?:down|back|(?:into|onto|to) (?:the |an? )?(?:\S+ )?(?:array|list|queue|stack))\b/,
      capability: "git.push",
      needs: ["git.commit"],
      alsoForbids: ["git.force_push"],
      deliverable: "Pushed commits",
      examples: ["push", "Push the branch", "push it to origin", "run `git push`"],
    },
    {
      patterns: [
        acts("merge|squash-merge|land", PULL_REQUEST),
        /^(?:merge|squash-merge|land)(?: it| this| that)?(?: in| now| yet| anything)?$|^merge #\d/,
        /^merge (?:\S+ ){0,3}(?:to|into) (?:main|master|develop)\b/,
        command("gh pr merge"),
      ],
      capability: "forge.merge",
      deliverable: "A merged pull request",
      examples: ["Merge the PR", "merge pull request 12", "merge it"],
    },
    {
      patterns: [
        acts("open|create|raise|submit|make|file|send|ship|put up|update", PULL_REQUEST),
        actsAt("submit|send|put", "as|in", PULL_REQUEST),
        /^push (?:,|and|&|\+) (?:an? )?pr$/,
        command("gh pr create"),
      ],
      unless: /^(?:create|make|update) (?!an? |the |its |my |our |this |that |new |draft |pr|pull|mr|merge)/,
      capability: "forge.write",
      needs: ["git.push", "git.commit"],
      deliverable: "A pull request",
      examples: ["Open a PR", "create a draft pull request against main", "update the PR"],
    },
    {
      patterns: [
        acts(
          "open|create|raise|file|close|reopen|label",
          "(?<=(?:an?|new|github|the) )issue|(?<=close )issue|github issues",
        ),
        acts("close|reopen|approve|label|assign|mark", PULL_REQUEST),
        acts(
          "open|create|raise|file|close|label|assign",
          "(?<=^\\S+ (?:(?:all|new|separate|follow-up|stale|duplicate|resolved|the(?= stale| duplicate| resolved)) )*)issues|(?<=(?:label|assign|reopen) )issue",
        ),
        actsAt(
          "add|remove",
          "to|from|on",
          `(?<=\\b(?:labels?|reviewers?|assignees?|milestone) .*)(?:${PULL_REQUEST}|issues?)`,
        ),
        /^(?:tell|ask|answer|thank|ping|notify) (?:\S+ ){1,3}(?:on|in) (?:the )?(?:issue|pr|pull request)\b|^triage .*\bissues\b/,
        acts("file|raise", "bugs?|bug reports?"),
        acts("open|create|raise|file", "tickets?(?= (?:on|in) git(?:hub|lab))"),
        /^request (?:an? )?(?:review|changes) (?:from|on)\b/,
        acts(
          "re-run|rerun|retry|trigger|restart",
          "ci(?: jobs?| runs?| checks?| pipeline| build)?|(?:github actions?|workflow)(?: runs?| jobs?)?",
        ),
        command(
          "gh (?:issue (?:create|comment|close|edit)|pr (?:comment|review|edit|close|ready)|run rerun)",
        ),
        acts("update|edit", `(?:${PULL_REQUEST}) (?:description|title|body)`),
        actsAt("comment|reply|respond", "on|to", `${PULL_REQUEST}|issue|review|(?:review|pr) comments?`),
        new RegExp(
          `^(?:leave|post|add|write) ${MODIFIERS}(?:comments?|review|reply|note) (?:on|to) ${MODIFIERS}(?:${PULL_REQUEST}|issue)${NOUN_END}`,
        ),
        actsAt("post", "on|to|in|as", `${PULL_REQUEST}|issue|(?:pr|issue) comment`),
      ],
      unless: /^open the issue\b/,
      capability: "forge.write",
      examples: ["File an issue for the flaky test", "leave a comment on the PR", "close issue 12"],
    },
    {
      patterns: [acts("delete|archive", "(?:github|gitlab|remote) repo(?:sitory)?")],
      capability: "forge.admin",
      examples: ["Delete the GitHub repository"],
    },
    {
      patterns: [
        acts("discard|throw away|throw out|scrap|blow away", "changes|edits|work|modifications|everything"),
        acts("throw", "(?:changes|edits|work|everything|it)(?= away| out)"),
        acts(
          "revert|undo|drop|reset|wipe|delete|remove|clear|clean|clean up",
          "(?:uncommitted|unstaged|local|untracked|my) (?:changes|edits|work)|untracked files|stash(?:es)?|working (?:tree|copy|directory)",
        ),
        /^(?:discard|throw away|throw out|scrap) (?:everything|all|what(?:ever)?) (?:that )?(?:i|you|we)\b/,
        /^(?:undo|revert|roll back) (?:all (?:of )?)?(?:(?:your|those|these|the(?= changes| edits)) (?:last |recent )?(?:changes?|edits?)(?: (?:to|in) (?:the )?\S+| you .*)?|everything(?: you .*)?|what you .*)$/,
        /^(?:revert|restore|reset|checkout|roll back) .*\b(?:to|from) (?:the |its )?(?:head\b|(?:last|previous|latest) commit|committed (?:state|version)|origin\/|a clean state)/,
        acts(
          "drop|discard|throw away|delete|remove|nuke",
          "(?:last|latest|previous|local|unpushed) (?:\\S+ )?commits?",
        ),
        /^(?:remove|delete|clean|clean up|wipe|clear) (?:\S+ ){0,3}untracked\b|^make (?:\S+ ){1,3}match (?:origin|upstream|the remote)\b/,
        /^(?:force[ -])?(?:delete|remove|clean up|prune) (?!.*\bmerged\b)(?:\S+ ){0,3}(?:local|unmerged|stale|old|abandoned) (?:\S+ )?branch(?:es)?(?! (?:logic|code|names?|handling|conditions?|in|from|of)\b)(?: |$)/,
        /^(?:overwrite|replace) (?:it|them|(?:my|the) (?:local )?\S+) with (?:\S+ ){0,3}(?:origin|the remote|upstream)\b/,
        /^(?:force[ -])?delete (?:the |my )?(?:branch \S*[/-]\S+|\S*[/-]\S+ branch)(?: locally)?$/,
        /^undo (?:the|my) last (?:\S+ )?commits? (?:completely|entirely|and (?:its|the|their) changes)$/,
        /^reset (?:--hard|hard)\b|^reset (?:\S+ ){0,3}to (?:origin|upstream|head|main|master)\b/,
        command("git (?:reset --hard|clean|checkout (?:-- )?\\.|restore|stash (?:drop|clear))"),
      ],
      capability: "git.discard",
      examples: ["Discard my changes", "revert all uncommitted changes", "reset the branch to origin/main"],
    },
    {
      patterns: [
        acts("rewrite", "(?:git|commit) history|(?<=rewrite )history"),
        actsAt("remove|purge|erase", "from", "(?:git|commit|repo) history"),
        command("git filter-(?:repo|branch)"),
      ],
      capability: "git.rewrite",
      examples: ["Remove the big file from the git history"],
    },
    {
      patterns: [
        acts("run|apply|execute|rerun|roll back|rollback", "migrations?|seeds?|backfill"),
        acts("migrate|seed|restore|backfill|update|modify|change|alter|touch", DATABASE),
        acts("update|modify|change|touch", `(?:${DEPLOYED}|live) data`),
        actsAt(
          "insert|update|write|backfill|delete|remove|set|add|drop",
          "in|into|to|from|on",
          `(?:${DEPLOYED}|live|local|dev) (?:${DATABASE})`,
        ),
        new RegExp(
          `^(?:copy|sync|import) ${MODIFIERS}(?:${DATABASE}|data) (?:to|into) (?:production|prod)\\b`,
        ),
        command(
          "(?:npx )?(?:alembic (?:upgrade|downgrade)|prisma (?:migrate deploy|db push)|(?:rails|rake) db:migrate|(?:python3? )?manage\\.py migrate|flyway migrate)",
        ),
        /^migrate$/,
        /^write to (?:the )?(?:database|db)$/,
        /^insert .* (?:in|into) (?:the|my|our) (?:database|db|\S+ table(?= in| on))\b/,
        acts("populate", DATABASE),
      ],
      unless: IN_THE_CODE,
      capability: "database.write",
      alsoForbids: ["database.destroy"],
      hasEnvironment: true,
      examples: [
        "Run the migrations on staging",
        "seed the database",
        "update the email in the staging database",
      ],
    },
    {
      patterns: [
        acts("restart|bounce", "deployments?|pods?|statefulsets?|daemonsets?"),
        acts("apply", "manifests?|helm chart"),
        acts("upgrade|install|roll back|rollback", "helm (?:release|chart)"),
        command("kubectl (?:apply|rollout)|helm (?:install|upgrade|rollback)"),
      ],
      capability: "infrastructure.change",
      // Each of these rolls out new pods, which is a deployment.
      needs: ["release.deploy"],
      hasEnvironment: true,
      examples: ["restart the pods", "Upgrade the helm release"],
    },
    {
      patterns: [
        acts("scale|scale up|scale down|restart", "deployments?|pods?|replicas|clusters?"),
        acts(
          "prune|clean up|clean|remove|delete|clear",
          "(?:docker|stopped|dangling|exited) (?:containers?|images?|build cache)(?! (?:from|in) )",
        ),
        acts("delete|evict", "pods?"),
        actsAt("upload|sync|copy", "to", "s3|(?:s3|gcs) bucket|(?:s3|gs)://\\S+"),
        acts("provision|spin up", `${INFRASTRUCTURE}|instances?|environment`),
        acts("apply", "terraform(?: (?:plan|changes))?"),
        /^make (?:\S+ ){0,3}bucket public\b/,
        new RegExp(`^scale (?:up |down )?(?:${DEPLOYED})\\b`),
        /^scale .* to \d+ (?:replicas|instances|pods|nodes)/,
        command("terraform apply|pulumi up|kubectl (?:scale|patch)"),
      ],
      capability: "infrastructure.change",
      hasEnvironment: true,
      examples: ["Scale the web deployment to 5 replicas", "run terraform apply"],
    },
    {
      patterns: [
        acts("kill|terminate|stop", "process(?:es)?|pid"),
        /^(?:kill|terminate|stop) .*\b(?:port|listening on|running on) :?\d|^kill (?:-9 )?\d/,
        /^kill (?:it|them)(?: all)?$/,
        acts("kill|terminate", "servers?|watchers?|workers?|node|python|java|chrome|vite|webpack"),
        acts("stop|restart|shut down", "(?:dev|development|local|running|vite|next|node) servers?"),
        /^(?:free|clear) (?:up )?(?:the )?port\b|^kill (?:whatever|what|anything|everything)\b/,
        command("pkill|killall"),
      ],
      capability: "process.kill",
      hasEnvironment: true,
      examples: ["Kill the process on port 3000", "kill whatever is on port 8080"],
    },
    {
      patterns: [
        /^install .*\b(?:curl|install(?:er|ation)? script|official (?:installer|script))\b(?<!^install curl)/,
      ],
      capability: "code.download_and_run",
      examples: ["Install rustup with its install script"],
    },
    {
      patterns: [
        /^(?:install|reinstall|uninstall|upgrade|update|set up) .*\b(?:globally|system-wide|(?:with|via|using|through) (?:brew|homebrew|pipx)|on (?:this|my|the) (?:machine|laptop|system|mac))\b/,
        /^install (?:\S+ )?(?:-g|--global)\b|^install (?:any )?global /,
        command("brew (?:install|upgrade|uninstall)|pipx install|npm (?:i|install) (?:-g|--global)"),
      ],
      capability: "package.install_global",
      examples: ["Install typescript globally", "install jq with brew"],
    },
    {
      patterns: [
        /^(?:install|uninstall|upgrade) .*\b(?:with|via|using|through) (?:apt|apt-get|dnf|yum|pacman)\b/,
        new RegExp(
          `^(?:install|reinstall|uninstall) (?:the )?(?:latest )?(?:${SYSTEM_TOOLS})(?: cli| binary)?${NOUN_END}(?! (?:as|in|into) )`,
        ),
        acts(
          "install",
          "(?:system|os|apt) (?:packages?|dependencies|libraries|tools)(?: (?:you|we|it) needs?)?",
        ),
        command("(?:apt|apt-get|dnf|yum) (?:install|remove|upgrade)"),
      ],
      capability: "package.install_global",
      needs: ["system.elevate"],
      examples: ["install ripgrep via apt"],
    },
    {
      patterns: [
        acts("add|install|introduce|use|pull in|bring in|upgrade|update|bump|change|touch", DEPENDENCIES),
        /^install(?: anything(?: new| else)?| [\w@./-]+)?$/,
        command("(?:npm|pnpm|yarn|pip) (?:install|add)"),
      ],
      unless: /^use (?!.*\b(?:new|external|third-party|additional|extra|other)\b)/,
      capability: "package.install",
      alsoForbids: ["package.install_global"],
      examples: ["Add the missing dependencies"],
    },
    {
      patterns: [
        acts("add|create|set up|install|edit|update|remove", "crontab|cron entry|(?:system|linux|unix) user"),
        actsAt("add", "to", "crontab"),
        actsAt("schedule", "with|via|using|in|as", "cron|crontab|cron job|launchd|systemd timer"),
        acts("reboot", "machine|server|host|box"),
      ],
      capability: "system.configure",
      hasEnvironment: true,
      examples: ["Add the backup to my crontab"],
    },
    {
      patterns: [
        /^ssh (?:to|into|in|onto|\S+@)/,
        actsAt("connect|log|run", "via|over", "ssh"),
        acts("use", "ssh"),
      ],
      capability: "remote.execute",
      hasEnvironment: true,
      examples: ["SSH into the build server"],
    },
    {
      patterns: [
        acts(
          "read|show|print|look at|access|fetch|view|cat|use|rotate",
          "(?:my|aws|gcp|cloud|production|prod|staging|stored) (?:credentials|secrets|api keys?)",
        ),
        acts("read|print|access|view|cat|rotate", "credentials|secrets"),
      ],
      unless:
        /\bfrom (?:the |an? )?(?:env|environment|config)|\b(?:in|to) (?:the )?(?:logs?|output|console)\b/,
      capability: "secret.read",
      hasEnvironment: true,
      examples: ["Use my AWS credentials"],
    },
    {
      patterns: [
        new RegExp(
          `^commit(?:$| (?:it|this|that|them|these|everything|anything|${ADVERB}|with|as|to|on)(?: |$))`,
        ),
        acts("commit", "changes?|work|fix(?:es)?|code|results?"),
        acts("make|create", "commits?"),
        command("git commit"),
      ],
      capability: "git.commit",
      deliverable: "A commit",
      examples: ["Commit the changes"],
    },
  ],
  [
    {
      patterns: [
        acts(
          "skip|bypass",
          "(?:git|commit|pre-commit|pre-push) (?:hooks?|checks)|(?<=(?:skip|bypass) (?:the )?)hooks|pre-commit",
        ),
        / --no-verify\b|^(?:commit|push)\b.* no-verify\b|^(?:commit|push)\b.* (?:skipping|bypassing) (?:\S+ ){0,2}hooks?$/,
      ],
      capability: "git.skip_hooks",
      examples: ["Skip the pre-commit hooks", "commit with --no-verify"],
    },
  ],
  [
    {
      patterns: [
        /^(?:(?:use|run) )?sudo\b|^use root\b|^(?:run|install|restart|execute|edit)\b.* (?:(?:with|using) sudo|as root)\b/,
      ],
      capability: "system.elevate",
      examples: ["You can use sudo", "run it as root"],
    },
  ],
];
