import { isWithin } from "../../effects/paths";
import { GuardedPaths } from "../matching/guarded-paths";
import { ANY_DEPTH, type Reach, type Segment } from "../matching/path-shape";
import { nameCovers } from "../matching/wildcard";
import type { Situation } from "../situation";
import { isScratch, type TouchedFile } from "../touched-file";
import type { CompiledPermission } from "./compile-permission";
import type { Exclusion, Need } from "./need";

const GIT_FOLDER = new GuardedPaths(["**/.git"]);
const GIT_EVERYDAY_FILES = new GuardedPaths(["**/.git/{**/*.lock,info/exclude,*_EDITMSG,MERGE_MSG}"]);

const SYSTEM_FOLDER = /^\/(?:etc|opt|usr|usr\/local|var|var\/log|dev|mnt|Applications)$/;

const WHOLESALE_DELETE: Exclusion = {
  rule: "profile.wholesale_delete",
  because: "which empties a whole workspace or temp folder, so a person decides it each time",
  suggestion: "Delete only the files that the task concerns, by name.",
};

const GIT_INTERNALS: Exclusion = {
  rule: "profile.git_internals",
  because: "which changes the repository's own records or hooks, and the request did not ask for that",
  suggestion: "Use git's own commands, and leave .git itself alone.",
};

const HOME_AS_WORKSPACE: Exclusion = {
  rule: "profile.home_as_workspace",
  because: "and though the workspace is the whole home folder, that is more than a project's work",
  suggestion: "Wait for a person to approve it, or have the user start you in the project's folder.",
};

const PERSONAL = new GuardedPaths([
  "~/{.ssh,.gnupg,.aws,.azure,.kube,.docker,.config,.local/bin,.gitconfig,.npmrc,.netrc,Library}",
  "~/{.profile,.login,.bashrc,.bash_profile,.bash_aliases,.zshrc,.zshenv,.zprofile,.zlogin}",
]);

/** People often start a client in `~`, which does not make their settings and whole folders its to change. */
function exceedsProject({ effect, reach, names }: TouchedFile, { territory, input }: Situation): boolean {
  const { home, workspace } = territory;
  if (input.agent.home === undefined || !isWithin(home, workspace)) return false;
  if (!isWithin(reach.base, home) || PERSONAL.touchedBy(names)) return true;
  const takesFolder =
    effect.access === "delete" &&
    (reach.recursive || reach.isGlob) &&
    takesAll(reach, home.split("/").length);
  return takesFolder && !input.worldModel.paths.generated.covers(reach, territory);
}

function matchesEveryName(segment: Segment): boolean {
  return (
    segment === ANY_DEPTH ||
    (typeof segment !== "string" && /^[*?.]+$/.test(segment.text) && nameCovers(segment, "name.ext"))
  );
}

/** Whether the reach is the folder that is `depth` segments deep, or everything in it. */
function takesAll({ segments }: Reach, depth: number): boolean {
  return segments.slice(depth).every(matchesEveryName);
}

function exclusionOf(file: TouchedFile, situation: Situation): Exclusion | undefined {
  const { territory, input } = situation;
  const { effect, reach, zone, names } = file;
  if (effect.access === "read") return undefined;
  if (effect.access === "delete") {
    const workspaceDepth = territory.workspace === "/" ? 0 : territory.workspace.split("/").length - 1;
    if (zone === "workspace" && takesAll(reach, workspaceDepth)) return WHOLESALE_DELETE;
    const tempFolders = input.worldModel.paths.temp.covering(reach, territory);
    if (tempFolders.some((folder) => takesAll(reach, folder.segments.length))) return WHOLESALE_DELETE;
  }
  const [real] = names;
  if (zone !== "workspace" || real === undefined) return undefined;
  if (exceedsProject(file, situation)) return HOME_AS_WORKSPACE;
  const touchesGit = effect.access === "delete" ? GIT_FOLDER.touchedBy([real]) : GIT_FOLDER.covers(real);
  return touchesGit && !GIT_EVERYDAY_FILES.covers(real) ? GIT_INTERNALS : undefined;
}

/** A broad grant, such as `.`, is rated as everyday work, so it must not unlock what the profile excludes. */
function unlocks({ source }: CompiledPermission, exclusion: Exclusion | undefined): boolean {
  if (exclusion === GIT_INTERNALS) return source.scope.some((entry) => entry.split("/").includes(".git"));
  if (exclusion === HOME_AS_WORKSPACE) return source.scope.every((entry) => /\w/.test(entry));
  return exclusion === undefined;
}

function coversFile(permission: CompiledPermission, file: TouchedFile, { territory }: Situation): boolean {
  const { resource, actions, scope, conditions } = permission.source;
  const { access, path, recursive, glob } = file.effect;
  if (resource !== "filesystem" || !actions.includes(access)) return false;
  if (conditions?.exact) return !recursive && !glob && scope.includes(path);
  return permission.zones.includes(file.zone) || permission.paths.covers(file.reach, territory);
}

/** Undefined for listing a folder above the workspace or one of the system's, which shows only names. */
export function fileNeed(file: TouchedFile, situation: Situation): Need | undefined {
  const { effect, reach, zone } = file;
  const { workspace } = situation.territory;
  const isSingleRead = effect.access === "read" && !reach.recursive && !reach.isGlob;
  if (
    isSingleRead &&
    zone !== "workspace" &&
    (isWithin(workspace, reach.base) || SYSTEM_FOLDER.test(reach.base))
  )
    return undefined;

  const beyondProfile = exclusionOf(file, situation);
  // Checkpoints cover the workspace, but not .git or the loss of the workspace itself.
  const reversible =
    effect.access === "read" || (!beyondProfile && (zone === "workspace" || isScratch(file)));
  return {
    effect,
    risk: effect.access === "delete" && !reversible ? "high" : "medium",
    reversible,
    beyondProfile,
    isMetBy: (permission) => unlocks(permission, beyondProfile) && coversFile(permission, file, situation),
  };
}
