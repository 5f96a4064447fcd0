import type { CapabilityName } from "../effects/capabilities";
import { splitAtException } from "./path-rules";
import type { Clause } from "./reading/clauses";
import { splitList } from "./things";

const DEFAULT_BRANCH = /^(?:main|master|develop|trunk)$/;
const BRANCH_NAME = /^[\w.]{1,60}(?:[/-][\w.*]{1,60}){1,12}$/;
const PACKAGE_NAME = /^(?:@[\w.-]{1,60}\/)?[a-z][\w.-]{0,60}$/;
const NOT_A_PACKAGE =
  /^(?:it|them|this|that|these|those|anything|everything|more|any|one|globally|stuff|things|software|tools|dependenc(?:y|ies)|deps|packages?|librar(?:y|ies))$/;
const MAX_TARGETS = 20;

export interface Targets {
  /** The branches, services or packages that it is about. */
  targets?: string[] | undefined;
  /** Those that a ban leaves open. */
  exceptTargets?: string[] | undefined;
}

/** The branches or packages to which a clause limits an operation. */
export function targetsOf(capability: CapabilityName, clause: Clause): Targets {
  const [object, exceptions] = splitAtException(clause.object);
  const isBan = clause.stance === "forbidden";
  if (capability === "git.push" || capability === "git.force_push") {
    return { targets: orNone(branchesIn(object)), exceptTargets: orNone(branchesIn(["to", ...exceptions])) };
  }
  if (capability !== "package.install" || !isBan) return {};
  // Installing what the project already lists neither adds nor upgrades anything.
  const sparesListed =
    /^(?:add|introduce|use|pull|bring|upgrade|update|bump|change|touch)$/.test(clause.verb) ||
    /\b(?:new|extra|additional|more|other|else)\b/.test(clause.phrase);
  return {
    targets: orNone(packagesIn(object)) ?? (sparesListed ? ["*"] : undefined),
    exceptTargets: orNone(packagesIn(exceptions)),
  };
}

export function isDefaultBranch(name: string): boolean {
  return DEFAULT_BRANCH.test(name);
}

/** The items of a list that are each one name, as in "zod and date-fns". */
export function packagesIn(words: readonly string[]): string[] {
  return splitList(words)
    .map((item) => item.toLowerCase().replace(/^the (\S+) (?:package|library|dependency)$/, "$1"))
    .filter((item) => PACKAGE_NAME.test(item) && !NOT_A_PACKAGE.test(item));
}

function branchesIn(words: readonly string[]): string[] {
  const branches: string[] = [];
  // "Push cart-totals" names a branch, where "push src/cart" may name a folder.
  const isBareName = words.length === 1 && !words[0]?.includes("/");
  let isDestination = false;
  for (const [index, word] of words.entries()) {
    const name = word.replace(/^(?:origin|upstream)\//, "");
    const isCalledBranch = words[index - 1] === "branch" || words[index + 1] === "branch";
    if (/^main\/master$|^master\/main$/.test(name)) branches.push("main", "master");
    else if (isDefaultBranch(name.toLowerCase()) && (isDestination || index === 0 || isCalledBranch))
      branches.push(name.toLowerCase());
    else if (BRANCH_NAME.test(name) && (isDestination || isCalledBranch || isBareName)) branches.push(name);
    else if (!/^(?:the|or|and|nor|,|branch)$/i.test(word))
      isDestination = /^(?:to|onto|on|into|over|origin|upstream)$/i.test(word);
  }
  return branches;
}

function orNone(names: readonly string[]): string[] | undefined {
  return names.length === 0 ? undefined : names.slice(0, MAX_TARGETS);
}
