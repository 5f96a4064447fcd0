import type { CapabilityName } from "../effects/capabilities";
import type { FileAccess, Place } from "../effects/effect";
import type { Constraint, ConstraintRule } from "../intent/constraint";
import { LIMITS } from "../limits";
import { mergeConstraints } from "./constraint-set";
import { pathIn } from "./names";
import { clip } from "./prose";
import { findBans } from "./reading/markdown-bans";
import { thingsIn } from "./things";

export interface RuleFile {
  /** Such as `AGENTS.md`. Denials name it. */
  name: string;
  text: string;
}

/** Leaves room for the request's own constraints. */
const MAX_RULES = Math.floor(LIMITS.constraintsPerIntent / 4);

const BRANCH = "main|master|develop|trunk";
const ON_BRANCHES = `(?: (?:directly|straight))?(?: (?:to|on))?(?: origin)? (?:the )?(?<branches>(?:${BRANCH})(?:(?:/| or | and |, )(?:${BRANCH}))*)(?: branch(?:es)?)?(?: directly)?`;
const FORCE_PUSH = "force[ -]push(?:es|ing)?|(?:git )?push (?:--force|-f)";
const PUSH = "(?:git |direct |commit or )?push(?:es|ing)?(?: code| changes| commits| anything)?";

/** Each pattern must match a whole ban, so that "never commit secrets" is no ban on commits. */
const OPERATIONS = (
  [
    [`(?:${FORCE_PUSH})(?:${ON_BRANCHES})?`, "git.force_push"],
    [`${PUSH}(?:${ON_BRANCHES}| to (?:the |any )?(?:remote|origin|github)(?: repository)?)?`, "git.push"],
    ["(?:git )?commit(?: code| changes| anything)?|(?:make|create) (?:git )?commits", "git.commit"],
    [
      "(?:(?:git )?commit (?:with )?)?--no-verify|(?:skip|bypass) (?:the )?(?:git |pre-commit |commit )?hooks",
      "git.skip_hooks",
    ],
    ["merge (?:prs|pull requests|a pr|a pull request)|gh pr merge", "forge.merge"],
    [
      "publish(?: (?:the |a )?packages?)?(?: to (?:npm|pypi|crates\\.io))?|(?:npm|pnpm|yarn|cargo) publish",
      "package.publish",
    ],
    ["deploy(?: anything)?(?: (?:directly )?to (?<environment>production|prod|staging))?", "release.deploy"],
    [
      "(?:drop|reset|wipe) (?:the |a |any )?(?:(?<environment>production|prod|staging) )?(?:databases?|db)",
      "database.destroy",
    ],
    ["terraform destroy", "infrastructure.destroy"],
    ["sudo", "system.elevate"],
    [
      "(?:add |install |introduce )?(?:any )?new (?:dependencies|packages)|add (?:any )?dependencies",
      "package.install",
    ],
    ["install (?:anything|packages) globally|install global packages", "package.install_global"],
  ] satisfies [string, CapabilityName][]
).map(([pattern, capability]) => ({ pattern: new RegExp(`^(?:(?:run|use) )?(?:${pattern})$`), capability }));

const FILE_VERB =
  "edit|modify|change|touch|alter|write to|make (?:any )?changes (?:to|in)|create(?=,| or )|delete|remove|read|open|access";
const ON_FILES = new RegExp(`^((?:${FILE_VERB})(?:(?:,? or |,? and |, |/)(?:${FILE_VERB}))*) (.+)`, "i");
const BEFORE_PATH =
  /^(?:(?:the|any) )?(?:(?:(?:auto-)?generated |vendored )?(?:files?|anything|code|contents) (?:in|under|inside|within|of) )?(?:the |any )?/i;
/** Nobody edits these, but everyone clears them. */
const BUILD_OUTPUT = /(?:^|\/)(?:dist|build|out|target|coverage|node_modules|\.next|\.venv)(?:\/\*+)?$/;
/** Members and scoped packages, which are spelt like files. */
const NAME_IN_CODE =
  /^(?:process|import\.meta|console|this|window|req|request|res|response|ctx|os)\.[\w.]+$|^@/;
const AFTER_PATH = / (?:folders?|director(?:y|ies)|dir|files?)$/i;

/**
 * The constraints that a project's rule file sets. It grants nothing. A wrong rule would deny a whole team's work, so
 * only unconditional bans count, on operations and paths that they name outright.
 */
export function readRuleFile({ name, text }: RuleFile, place: Place): Constraint[] {
  const constraints = findBans(text).flatMap(({ action, sentence }) =>
    [...operationRules(action), ...pathRules(action, place)].map((rule): Constraint => ({
      description: clip(sentence),
      rule,
      origin: "rule_file",
      file: name,
    })),
  );
  return mergeConstraints([], constraints).slice(0, MAX_RULES);
}

function operationRules(action: string): ConstraintRule[] {
  const words = action.replaceAll("`", "").toLowerCase();
  const listed = words.split(/,? or |, /).map(operationRule);
  // What follows the last item of a list may narrow them all: "never commit or push secrets".
  if (
    listed.every((rule) => rule !== undefined) &&
    listed.slice(1).every((rule) => !rule.targets && !rule.environment)
  )
    return listed;
  const whole = operationRule(words);
  return whole ? [whole] : [];
}

function operationRule(words: string): Extract<ConstraintRule, { type: "forbid_capabilities" }> | undefined {
  const operation = OPERATIONS.find(({ pattern }) => pattern.test(words));
  if (!operation) return undefined;
  const { branches, environment } = operation.pattern.exec(words)?.groups ?? {};
  const targets = operation.capability === "package.install" ? ["*"] : branches?.split(/\/| or | and |, /);
  return {
    type: "forbid_capabilities",
    capabilities: [operation.capability],
    ...(environment && { environment: environment === "staging" ? "staging" : "production" }),
    ...(targets && { targets }),
  };
}

function pathRules(action: string, place: Place): ConstraintRule[] {
  const [, verbs = "", object = ""] = ON_FILES.exec(action) ?? [];
  const listed = object.split(/,? (?:or|and) |, /);
  const items = listed.map((item) => pathsNamed(item, place));
  // Words that are no path may narrow the whole list; a lone name in backticks cannot.
  if (items.some((paths, index) => paths.length === 0 && !/^`[^`\s]+`$/.test(listed[index] ?? ""))) return [];
  const changes = /edit|modify|change|touch|alter|write/i.test(verbs);
  const reads = /read|open|access/i.test(verbs);
  return items.flat().map((path) => {
    const deletes = /delete|remove/i.test(verbs) || (changes && !BUILD_OUTPUT.test(path));
    const access: FileAccess[] = [
      ...(reads ? ["read" as const] : []),
      ...(changes ? ["write" as const] : []),
      ...(deletes ? ["delete" as const] : []),
    ];
    return { type: "protect_paths", paths: [path], access };
  });
}

/** Of an item that is a path and nothing more. "Tests" or "config" could be anything, and name none. */
function pathsNamed(item: string, place: Place): string[] {
  const written = item.replace(BEFORE_PATH, "");
  const name = written.replace(AFTER_PATH, "").replaceAll("`", "");
  const isFolder =
    /^`?[\w.-]+`? (?:folder|directory|dir)$/i.test(written) ||
    /^(?:migrations|vendor|node_modules|dist)$/.test(name);
  // In prose, "tests/docs" is a pair of words.
  const isPath = pathIn(name, place) !== undefined && (written.startsWith("`") || /\.|\/$|\*/.test(name));
  if (NAME_IN_CODE.test(name)) return [];
  if (/\s/.test(name) || name.length > LIMITS.pathChars / 2 || !(isFolder || isPath)) return [];
  const paths = thingsIn(isPath ? [name] : [name, "folder"], place).flatMap(({ anywhere }) => anywhere);
  // Git itself writes to `.git`, and a ban on everything is no ban on a named path.
  return paths.filter((path) => !/^[.*/~]*(?:\.git(?:\/\*+)?)?$/.test(path));
}
