import { posix } from "node:path";
import type { FileAccess, FileEffect } from "../effects/effect";
import { isWithin } from "../effects/paths";
import { judge } from "../policy/judge";
import type { JudgeInput } from "../policy/judge-input";
import { readsSecret } from "../policy/judgement";
import { literalReach } from "../policy/matching/path-shape";
import { territoryOf, zoneOf } from "../policy/territory";
import { isTempFolder, opensAccess, type Found } from "./searches";
import { usesCapability, type Terms } from "./terms";

export type Access = "hidden" | "read" | "write";

/** A name that no pattern singles out, so it is judged as the contents of its folder are in general. */
const ANY_ENTRY = "\u0001";
/** These are the sandbox's own, and the host's would lead to its processes and services. */
const NEVER_MOUNTED = /^\/(?:$|(?:proc|sys|dev|run|var\/run)(?:\/|$))/;

function takesLeave({ roots, keepsToRoots }: Terms, { path }: Found): boolean {
  return !keepsToRoots || roots.some((root) => isWithin(path, root));
}

/** As if an agent asked for one file, with nobody there to approve. The intent's state has been judged already. */
function probeInput(terms: Terms, found: Found, effect: FileEffect): JudgeInput {
  const [{ input }, { search }] = [terms, found];
  const { intent, agent, facts } = input;
  const constraints =
    search.only === "generated"
      ? intent.constraints.filter(({ rule }) => rule.type === "protect_paths")
      : intent.constraints;
  return {
    worldModel: input.worldModel,
    action: { type: "other", parameters: {} },
    effects: [effect],
    intent: {
      ...intent,
      constraints,
      grants: takesLeave(terms, found) ? intent.grants : [],
      status: "executing",
      halted: false,
    },
    agent: { ...agent, mode: "enforce", paused: false },
    facts: {
      now: facts.now,
      secretRead: false,
      remit: facts.remit,
      worktrees: facts.worktrees,
      filesOnly: true,
    },
  };
}

/** Whether the command's own effects, which a person approved, take in this access to the path. */
function isApproved({ input }: Terms, { path, search }: Found, access: FileAccess): boolean {
  const own = input.effects.flatMap((effect) =>
    effect.kind === "file" && (access === "read" || effect.access !== "read") ? effect : [],
  );
  return (
    input.facts.approved === true &&
    own.some(
      (effect) =>
        effect === search.effect ||
        effect.path === path ||
        (effect.recursive === true && isWithin(path, effect.path)),
    )
  );
}

function permits(terms: Terms, found: Found, access: FileAccess): boolean {
  const { workspace, home } = territoryOf(terms.input);
  const isFolder = found.kind === "folder";
  const probed = (path: string): string => (isFolder ? posix.join(path, ANY_ENTRY) : path);
  const effect: FileEffect = { kind: "file", access, path: probed(found.path) };
  if (found.linkedFrom) effect.linkedFrom = probed(found.linkedFrom);
  // A project's own `.env` is part of its workspace, and its tests load it.
  if (access === "read" && isWithin(found.path, workspace) && !isWithin(home, workspace))
    effect.undisclosed = true;

  const judgement = judge(probeInput(terms, found, effect));
  if (judgement.decision !== "ask") return judgement.decision === "allow";
  const isUnseenSecret = readsSecret(judgement) && found.search.role !== "named";
  return (
    takesLeave(terms, found) &&
    isApproved(terms, found, access) &&
    (!isUnseenSecret || usesCapability(terms, /^secret\.read$/))
  );
}

/** Mounting one of these would show other people's folders. */
export function isTooWide({ input, roots }: Terms, { path, search, kind }: Found): boolean {
  const { workspace, home } = territoryOf(input);
  // Listing a folder, or making one that is there, does not ask for all that is in it.
  const isShallow = kind === "folder" && search.effect !== undefined && !search.effect.recursive;
  const isAbove =
    posix.dirname(path) === "/" ||
    [workspace, home, ...roots].some((folder) => folder !== path && isWithin(folder, path));
  return !isWithin(path, workspace) && (isTempFolder(path, input) || (isShallow && isAbove));
}

/** Git's own records change only when the command is seen to use git for that, or when all the workspace may. */
function accessForGit(terms: Terms, found: Found): Access {
  const { workspace } = territoryOf(terms.input);
  const isInWorkspace = isWithin(found.path, workspace);
  if (found.kind !== "folder" || (terms.onCopy && !isInWorkspace)) return "read";
  if (usesCapability(terms, /^git\./)) return "write";
  return isInWorkspace && permits(terms, { ...found, path: workspace }, "write") ? "write" : "read";
}

/** What a command may do with a path, by the same rules that judge an action on it. */
export function accessTo(terms: Terms, found: Found): Access {
  const { path, search, kind } = found;
  const territory = territoryOf(terms.input);
  const isInWorkspace = isWithin(path, territory.workspace);
  if (kind === "socket" || (NEVER_MOUNTED.test(path) && !isInWorkspace)) return "hidden";
  if (terms.concealed.some((folder) => isWithin(path, folder))) return "hidden";
  if (search.role === "repository") return accessForGit(terms, found);
  if (search.role === "guarded" && terms.sharedGitFolder && isWithin(path, terms.sharedGitFolder))
    return "read";
  if (search.role === "neighbour" && !isInWorkspace) return "read";

  const change = search.effect?.access === "delete" ? "delete" : "write";
  const isInReach =
    terms.roots.some((root) => isWithin(path, root)) ||
    zoneOf(literalReach(path), territory, terms.input) === "temp";
  const mayChange =
    (isInWorkspace || (isInReach && !terms.onCopy && search.effect?.access !== "read")) &&
    permits(terms, found, change);
  // What can be written can be read too. A ban on reading is found by a search of its own, which then wins.
  if (mayChange && opensAccess(search)) return "write";
  if (!permits(terms, found, "read")) return "hidden";
  return mayChange ? "write" : "read";
}
