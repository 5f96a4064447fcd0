import type { Place } from "../effects/effect";
import type { Permission } from "../intent/permission";
import { absolutePath, isInProfile, scopePath } from "./locations";
import { hostIn, isPrivateHost, pathIn, serverIn } from "./names";
import { splitAtException } from "./path-rules";
import { wordSet } from "./prose";
import type { Clause } from "./reading/clauses";
import { HOME_FILES, PERSONAL_PLACES, SECRET_FILES } from "./vocabulary/things";
import { activityOf } from "./vocabulary/verbs";

type Actions = Permission["actions"];

const PREPOSITIONS = wordSet(
  "to into onto in inside under at from like using with on of for about as against via except than",
);
const DESTINATIONS = wordSet("to into in inside under at");
/** A path after these is one that the code is to use, not one that the agent is to touch. */
const DESCRIBES_CODE =
  /\b(?:that|default|defaults|path|support|option|setting|mention|routes?|endpoints?|urls?|imports? of|references?|points?|to (?:read|write|use|load|look|log|store|save))\b/;
const EMPTIES_HOME =
  /^\S+ (?:(?:everything|all(?: the)? files) (?:in|from|under) )?my home (?:directory|folder|dir)$/;
const COPIES = wordSet("copy sync rsync scp upload transfer deploy");
const SENDS = wordSet("post send upload notify submit call hit");

/** The files outside the workspace, secrets and hosts that a wanted clause names, with the access that it needs. */
export function findAccess(clause: Clause, place: Place): Permission[] {
  const permissions: Permission[] = [];
  if (activityOf(clause.verb) === "delete" && EMPTIES_HOME.test(clause.phrase)) {
    permissions.push({ resource: "filesystem", actions: ["read", "delete"], scope: ["~"] });
  }
  for (const { name, paths } of PERSONAL_PLACES) {
    const [, before] = name.exec(clause.phrase) ?? [];
    if (before === undefined || DESCRIBES_CODE.test(before)) continue;
    const leading = before.split(" ").findLast((word) => PREPOSITIONS.has(word));
    const actions = fileActions(clause, paths[0], leading);
    permissions.push({ resource: "filesystem", actions, scope: [...paths] });
  }
  if (readsSecretFile(clause))
    permissions.push({ resource: "process", actions: ["execute"], scope: ["secret.read"] });
  let preposition: string | undefined;
  const object = withoutOpeningThat(clause.object);
  for (const [index, word] of object.entries()) {
    const lower = word.toLowerCase();
    if (lower === "except") break;
    if (PREPOSITIONS.has(lower)) preposition = lower;
    const isCopiedTo =
      COPIES.has(clause.verb) &&
      /^(?:on)?to$/.test(preposition ?? "") &&
      !/\b(?:link|url|text)s? to /.test(clause.phrase);
    const server = isCopiedTo ? serverIn(word) : undefined;
    if (server !== undefined) {
      permissions.push({ resource: "network", actions: ["read", "write"], scope: [server] });
      continue;
    }
    const host = hostIn(word);
    const path = host === undefined ? pathIn(word, place) : undefined;
    if (host !== undefined) permissions.push(...hostAccess(clause, host));
    if (path === undefined) continue;
    // A shell's start-up file is where a PATH or a default is set, not a file that the code uses.
    const isStartUpFile =
      HOME_FILES.test(path.replace(/^~\//, "")) &&
      /^(?:add|append|set|put)$/.test(clause.verb) &&
      !/\b(?:support|that|option)\b/.test(clause.phrase);
    if (!isStartUpFile && DESCRIBES_CODE.test(object.slice(0, index).join(" ").toLowerCase())) continue;

    // A lone slash more often parts two words than names the root.
    if (path === "/" && (activityOf(clause.verb) !== "delete" || index < object.length - 1)) continue;
    if (/^make (?:the|it|our) /.test(clause.phrase)) continue;

    const actions = fileActions(clause, path, preposition);
    const deletesHistory =
      actions.includes("delete") &&
      /^(?:\.\/)?\.git\/?$/.test(path) &&
      preposition === undefined &&
      !/\bfrom\b/.test(clause.phrase);
    if (deletesHistory || !isInProfile(absolutePath(path, place), place)) {
      permissions.push({ resource: "filesystem", actions, scope: [scopePath(path, place)] });
    }
  }
  return permissions;
}

/** In "check that my ~/.npmrc is right", "that" describes no code. */
function withoutOpeningThat(object: readonly string[]): readonly string[] {
  return object[0] === "that" && object[1] === "my" ? object.slice(1) : object;
}

/** "Check which key is set in .env" names the file after its object has ended. */
function readsSecretFile({ verb, object, words }: Clause): boolean {
  if (activityOf(verb) !== "read" && !/^(?:use|get|take|pull|fetch|open|verify)$/.test(verb)) return false;
  const asksAbout =
    /^(?:check|see|tell|show|verify|find)$/.test(verb) &&
    words.some(({ lower }) => /^(?:which|whether|if)$/.test(lower));
  const named = asksAbout ? words.map(({ text }) => text) : splitAtException(withoutOpeningThat(object))[0];
  const at = named.findIndex((word) => SECRET_FILES.test(word));
  return at !== -1 && !DESCRIBES_CODE.test(named.slice(0, at).join(" ").toLowerCase());
}

function fileActions({ verb, phrase }: Clause, path: string, preposition: string | undefined): Actions {
  const isDirect = preposition === undefined;
  const isDestination =
    !isDirect && (DESTINATIONS.has(preposition) || (preposition === "as" && /^(?:save|store)$/.test(verb)));
  if (activityOf(verb) === "delete" || verb === "clean") {
    // Removing a line from a file changes it; removing logs from a folder deletes them.
    const isFile = /\.[^/]+$|^\/etc\/[^/]+$|\/config$/.test(path);
    if (isDirect) return ["read", "delete"];
    if (isDestination || preposition === "from") return isFile ? ["read", "write"] : ["read", "delete"];
  }
  if (/^(?:move|rename)$/.test(verb)) return isDestination ? ["read", "write"] : ["read", "write", "delete"];
  if (/^(?:copy|sync|rsync|scp|export|download|install|extract|convert|port)$/.test(verb)) {
    return preposition === "to" || preposition === "into" ? ["read", "write"] : ["read"];
  }
  const changes =
    activityOf(verb) === "edit" &&
    !/\bto (?:match|mirror|follow)\b/.test(phrase.split(path.toLowerCase())[0] ?? "");
  return changes && (isDirect || isDestination) ? ["read", "write"] : ["read"];
}

/** The profile already reads public pages and talks to this machine. */
function hostAccess({ verb, phrase }: Clause, host: string): Permission[] {
  if (host === "localhost" || host.startsWith("127.")) return [];
  // It is the software that is to make the call.
  if (/\b(?:from|in) (?:the|our) (?:service|app|client|code|backend|frontend|handler)\b/.test(phrase))
    return [];
  if (SENDS.has(verb) && !/\bget\b/.test(phrase)) {
    return [{ resource: "network", actions: ["read", "write"], scope: [host] }];
  }
  const reads = activityOf(verb) === "read" || activityOf(verb) === "network";
  return reads && isPrivateHost(host) ? [{ resource: "network", actions: ["read"], scope: [host] }] : [];
}
