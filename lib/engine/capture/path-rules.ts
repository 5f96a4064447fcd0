import type { FileAccess, Place } from "../effects/effect";
import type { ConstraintRule } from "../intent/constraint";
import { LIMITS } from "../limits";
import type { Clause } from "./reading/clauses";
import { splitList, thingsIn } from "./things";
import { activityOf, PLAIN_EDIT_VERBS } from "./vocabulary/verbs";

const CHANGING: FileAccess[] = ["write", "delete"];
const EXCEPTION = /^(?:except|outside|besides|excluding|skipping|beyond|apart|other)$/i;
const EVERYTHING =
  /^(?:anything|everything|a thing|(?!the file$)(?:any |the |my )?(?:files?|code|source(?: code| files)?|(?:production|application|app) code|implementation|repo|repository|codebase)(?: changes)?|(?:any )?(?:changes|edits|modifications))?$/i;

/** Whether the object is the whole project: "anything", "any files", or nothing at all. */
export function isEverything(object: readonly string[]): boolean {
  const [first = "", ...others] = splitList(object);
  return others.length === 0 && EVERYTHING.test(first);
}

/** The ways of using a file that a clause speaks of, when its object is the file itself. */
export function accessOf({ verb, phrase }: Clause): FileAccess[] | undefined {
  if (PLAIN_EDIT_VERBS.has(verb)) return CHANGING;
  if (
    /^(?:make (?:any )?(?:code )?(?:changes|edits|modifications)|(?:write|work|go) (?:to|in|into|on|near|outside))\b/.test(
      phrase,
    )
  )
    return CHANGING;
  if (
    /^(?:add|put|create|write) (?:anything|(?:any )?(?:new )?files) (?:to|in|into|under|outside)\b/.test(
      phrase,
    )
  )
    return ["write"];
  if (activityOf(verb) === "delete" || verb === "move" || verb === "rename") return ["delete"];
  return /^(?:read|open|look|access|view|cat|print)$/.test(verb) ? ["read", ...CHANGING] : undefined;
}

/** Splits "anything outside of docs/" into "anything" and "docs/". */
export function splitAtException(object: readonly string[]): [string[], string[]] {
  const at = object.findIndex(
    (word, index) => EXCEPTION.test(word) && (word.toLowerCase() !== "other" || object[index + 1] === "than"),
  );
  if (at === -1) return [[...object], []];
  return [
    object.slice(0, at),
    object.slice(at + (/^(?:than|for|from|of)$/i.test(object[at + 1] ?? "") ? 2 : 1)),
  ];
}

/** The rules on files that a forbidding clause sets. */
export function forbiddenPaths(clause: Clause, place: Place): ConstraintRule[] {
  const access = accessOf(clause) ?? borrowedAccess(clause);
  const [object, exceptions] = splitAtException(clause.object);
  if (access === undefined) {
    const holdsOffWork =
      /^(?:fix|implement|apply)(?: it| this|(?: any of)? them| anything)?(?: yet| for now)?$|^write (?:any )?(?:code|files|anything)(?: yet)?$|^(?:start|begin) (?:implementing|coding|editing|fixing|the implementation|writing code|making changes)(?: it| anything)?(?: yet)?$|^(?:implement|apply|make) (?:the |any )?fix(?:es)?(?: yet)?$/;
    const refusesChanges = /^any (?:code |file )?(?:changes|edits|modifications)(?: yet| for now| made)?$/;
    return holdsOffWork.test(clause.phrase) || refusesChanges.test(clause.phrase)
      ? [{ type: "read_only" }]
      : [];
  }
  if (exceptions.length > 0) {
    const coversAll =
      access.includes("write") && isEverything(object.filter((word) => !/^(?:else|other)$/i.test(word)));
    if (!coversAll) return protectExcept(object, exceptions, access, place);
    if (
      /^(?:the |this )?(?:repo|repository|project|workspace|(?:current |working )?(?:folder|directory))$/i.test(
        exceptions.join(" "),
      )
    ) {
      return [{ type: "only_paths", paths: ["."] }];
    }
    return onlyPaths(withoutFurtherExceptions(exceptions), place);
  }
  if (isEverything(object)) {
    if (access.includes("read")) return [];
    if (access.includes("write"))
      return /^(?:refactor|reformat|rewrite|regenerate|overwrite)$/.test(clause.verb)
        ? []
        : [{ type: "read_only" }];
    const isAboutFiles = activityOf(clause.verb) === "delete" && !/\bcode\b/.test(clause.phrase);
    return isAboutFiles ? [{ type: "protect_paths", paths: ["."], access }] : [];
  }
  return protect(object, access, place);
}

/** "Fix the code, not the tests" borrows a verb that says more than "change". */
function borrowedAccess({ verb, words }: Clause): FileAccess[] | undefined {
  const isBorrowed = words[0]?.lower === "not" || words[0]?.lower === "avoid";
  return isBorrowed && (verb === "" || activityOf(verb) === "edit") ? CHANGING : undefined;
}

/** The rules on files that a wanted clause sets: "only edit docs/", "format everything except vendor/". */
export function limitedPaths(clause: Clause, place: Place): ConstraintRule[] {
  const activity = activityOf(clause.verb);
  if (activity !== "edit" && activity !== "delete") return [];
  const [object, exceptions] = splitAtException(clause.object);
  if (exceptions.length > 0) {
    const isLifting = clause.stance === "allowed" && /\b(?:outside|beyond)\b/.test(clause.phrase);
    return isLifting ? [] : protect(exceptions, CHANGING, place);
  }
  if (activity === "delete") return [];

  const only = object.findIndex((word) => word.toLowerCase() === "only");
  if (/^(?:touching|editing|changing|modifying)$/i.test(object[only - 1] ?? ""))
    return onlyPaths(object.slice(only + 1), place);
  const namesPlace = only === 0 || /^(?:in|under|inside|within)$/i.test(object[only + 1] ?? "");
  if (only !== -1 && namesPlace) return onlyPaths(object.slice(only + 1), place);
  if (accessOf(clause) !== undefined && (clause.isExclusive || (only !== -1 && only === object.length - 1))) {
    return onlyPaths(object, place);
  }
  const location =
    only === object.length - 1
      ? object.findLastIndex((word) => /^(?:in|under|inside|within)$/i.test(word))
      : -1;
  return location === -1 ? [] : onlyPaths(object.slice(location), place);
}

/** In "outside src/, apart from the README" both are spared. */
function withoutFurtherExceptions(words: readonly string[]): string[] {
  const [first, others] = splitAtException(words);
  return [...first, ",", ...others];
}

/** Set only when every exception is understood, since leaving one out would forbid what was allowed. */
function protectExcept(
  object: readonly string[],
  exceptions: readonly string[],
  access: FileAccess[],
  place: Place,
): ConstraintRule[] {
  const spared = thingsIn(exceptions, place);
  if (spared.length === 0 || spared.length < splitList(exceptions).length) return [];
  const except = spared.flatMap(({ anywhere }) => anywhere).slice(0, LIMITS.listItems);
  const rules = isEverything(object)
    ? [{ type: "protect_paths" as const, paths: ["."], access }]
    : protect(object, access, place);
  return access.includes("read") && isEverything(object) ? [] : rules.map((rule) => ({ ...rule, except }));
}

function protect(
  object: readonly string[],
  access: FileAccess[],
  place: Place,
): Extract<ConstraintRule, { type: "protect_paths" }>[] {
  return thingsIn(object, place).map(({ anywhere }) => ({
    type: "protect_paths",
    paths: anywhere,
    access: [...access],
  }));
}

/** Set only when every item is understood, since leaving one out would forbid what was allowed. */
function onlyPaths(object: readonly string[], place: Place): ConstraintRule[] {
  const things = thingsIn(object, place);
  if (things.length === 0 || things.length < splitList(object).length) return [];
  if (things.some(({ exactly }) => exactly.length === 0)) return [];
  return [{ type: "only_paths", paths: things.flatMap(({ exactly }) => exactly).slice(0, LIMITS.listItems) }];
}
