import type { CapabilityName } from "../effects/capabilities";
import { PART } from "../effects/parts";
import type { Occurrence } from "./find-operations";
import { scopePath } from "./locations";
import { pathIn } from "./names";
import type { Clause } from "./reading/clauses";
import type { Reading } from "./reading/read-request";
import { thingsIn } from "./things";

const MAX_PARTS = 20;
/** Stashing and then dropping is one way to discard them. Ignored files, branches and older stashes are not among them. */
const LOCAL_CHANGES = [PART.workingTree, PART.file("*"), PART.untracked, PART.oneStash];
const NOT_A_NAME =
  /^(?:the|an?|my|our|this|that|these|those|all|old|new|unused|temp|temporary|stale|legacy|empty|whole|entire|same|test|local|dev|staging|production|prod|database|db|in|on|from|and|or|to|with|via|using)$/;
const REPOSITORY =
  /\b(?:repo(?:sitory)? ([\w.-]{1,60}\/[\w.-]{1,100})|([\w.-]{1,60}\/[\w.-]{1,100})(?= repo| ?#\d))/;

/** The parts of a capability that a wanted operation is limited to, or nothing if its words ask for all of it. */
export function grantedParts(
  name: CapabilityName,
  { capability, clause, subject }: Occurrence,
  reading: Reading,
): string[] | undefined {
  if (name === "git.push" && capability === "forge.write") return [PART.workingBranch];
  const parts = PARTS_OF[name]?.({ ...clause, phrase: subject }, reading) ?? [];
  return parts.length === 0 || parts.length > MAX_PARTS ? undefined : parts;
}

const PARTS_OF: Partial<Record<CapabilityName, (clause: Clause, reading: Reading) => string[]>> = {
  "git.discard": discarded,
  "database.destroy": data,
  "forge.write": forgeActs,
  "forge.merge": pullRequests,
  "package.install_global": softwareChanges,
  "process.kill": processes,
};

function discarded({ phrase, object }: Clause, { place }: Reading): string[] {
  if (/\bgit clean\b/.test(phrase)) return [];
  if (/\b(?:except|but|everything|reset --hard)\b/.test(phrase)) return LOCAL_CHANGES;
  const kinds = [
    ...(/\bstash/.test(phrase) ? [PART.oneStash] : []),
    ...(/\bstashes\b|\bstash clear\b|^(?:clear|wipe|clean)\b.* stash\b/.test(phrase)
      ? [PART.allStashes]
      : []),
    ...(/\buntracked\b/.test(phrase) ? [PART.untracked, PART.file("*")] : []),
    ...(/\buntracked\b/.test(phrase) && /\bignored\b/.test(phrase) ? [PART.ignored] : []),
  ];
  if (kinds.length > 0)
    return /\b(?:changes|edits|work)\b/.test(phrase) ? [...new Set([...LOCAL_CHANGES, ...kinds])] : kinds;
  if (/\bbranch/.test(phrase)) {
    if (!/^(?:force[ -])?(?:delete|remove|clean|prune)\b/.test(phrase)) return LOCAL_CHANGES;
    const named = phrase
      .split(" ")
      .slice(1)
      .filter((word) => /\w[/-]\w/.test(word));
    return (named.length === 0 || /\bbranches\b/.test(phrase) ? ["*"] : named).map(PART.branch);
  }
  const paths = object.flatMap((word) => pathIn(word, place) ?? []).map((path) => scopePath(path, place));
  if (paths.length > 0 && !paths.includes("."))
    return paths
      .flatMap((path) =>
        /\.\w+$/.test(path) ? (path.includes("/") ? [path] : [path, `*/${path}`]) : [path, `${path}/*`],
      )
      .map(PART.file);
  const isOfSomeFiles =
    /\b(?:change|edit)$|\b(?:last|recent) (?:change|edit)|\b(?:this|that|the) (?:\S+ )?file\b/.test(phrase) ||
    thingsIn(object.slice(object.findIndex((word) => /^(?:to|in)$/i.test(word)) + 1), place).length > 0;
  return isOfSomeFiles && !paths.includes(".") ? [PART.file("*")] : LOCAL_CHANGES;
}

function data({ phrase }: Clause): string[] {
  // "The dev database" describes one; only an identifier surely names one.
  const [, before, after] =
    /\b([a-z\d]+_\w+) (?:database|db)\b|\b(?:database|db) ([a-z\d]+_\w+)/.exec(phrase) ?? [];
  const database = before ?? after;
  if (/\btables?\b/.test(phrase)) return tables(phrase);
  return database === undefined || / (?:and|,) /.test(phrase) ? [] : [database, PART.database(database)];
}

function tables(phrase: string): string[] {
  if (/\b(?:all|every)(?: \S+){0,2} tables?\b/.test(phrase)) return [];
  const listed = /(?:^\S+|\bthe) ((?:[\w.]+ (?:, and|,|and) ){0,10}[\w.]+) tables?\b/.exec(phrase)?.[1] ?? "";
  const after = /\btables? (?:if exists )?((?:[\w.]+ (?:, and|,|and) ){0,10}[\w.]+)/.exec(phrase)?.[1] ?? "";
  const [names = ["*"]] = [listed, after]
    .map((list) => list.split(/ (?:, and|,|and) /))
    .filter((list) =>
      list.every((name) => name !== "" && !NOT_A_NAME.test(name) && !/^(?:drop|truncate)$/.test(name)),
    )
    .filter((list) => list.length > 1 || !/\btables\b/.test(phrase));
  return names.map((name) => PART.table(name.replace(/^.*\./, "")));
}

function forgeActs({ phrase }: Clause): string[] {
  const says = (words: RegExp): boolean => words.test(phrase);
  const onlyComments = says(
    /^(?:comment|reply|respond|leave|post|tell|ask|answer|thank|ping|notify)\b|^(?:add|write) (?:\S+ ){0,3}(?:comment|reply|note)/,
  );
  const acts: string[] = [
    PART.commenting,
    ...(onlyComments ? [] : [PART.editing]),
    ...(onlyComments || says(/^(?:close|reopen|approve|label|assign|mark|re-?run|retry)\b/)
      ? []
      : [PART.creating]),
    ...(says(/^triage\b|(?:^|\b(?:and|or|issue|pr) )close\b/) ? [PART.closing] : []),
    ...(says(/(?:^|\b(?:and|or) |--)approve\b|\bapproving\b/) ? [PART.approving] : []),
  ];
  if (acts.includes(PART.closing) || acts.includes(PART.approving))
    acts.push(
      ...(
        phrase.match(/(?<![\w.-])\d+\b(?! (?:days|weeks|months|years|old|stale|issues|prs))/g) ?? ["*"]
      ).map(PART.numbered),
    );
  const [, after, before] = REPOSITORY.exec(phrase) ?? [];
  const repository =
    after ?? before ?? /\bissues? (?:in|on|at|against) ([\w-]+\/[\w-]+)(?: |$)/.exec(phrase)?.[1];
  return repository === undefined ? acts : acts.map((act) => PART.inRepository(act, repository));
}

function pullRequests({ phrase }: Clause): string[] {
  const listed =
    /^\S+ (?:the )?(?:(?:prs?|mrs?|(?:pull|merge) requests?) #?|#)(\d+(?:(?: ,| and| , and){1,2} (?:pr )?#?\d+){0,19})(?: (?:into|to|now|please|with|using)\b.*)?$/.exec(
      phrase,
    )?.[1];
  return listed === undefined ? [] : [...(listed.match(/\d+/g) ?? []).map(PART.numbered), PART.unnumbered];
}

/** A program's package goes by many names, so an installation is not held to the one in the request. */
function softwareChanges({ phrase }: Clause): string[] {
  const [, verb, name = ""] =
    /\b(uninstall|remove|reinstall|upgrade|update) (?:the |-\S+ )*(\S*)/.exec(phrase) ?? [];
  if (verb === undefined) return [PART.installation];
  if (!/^[\w@/.-]+$/.test(name) || NOT_A_NAME.test(name) || /\b(?:and|everything|packages)\b|,/.test(phrase))
    return [];
  const removal = PART.removal(`*${name}*`);
  return verb === "uninstall" || verb === "remove" ? [removal] : [PART.installation, removal];
}

/** Tools that mostly run once on a machine, unlike a runtime such as `node`. */
const DEVELOPMENT_SERVER =
  /\b(?:vite|webpack|nodemon|uvicorn|gunicorn|puma|storybook|next(?= dev| server| process))\b/g;

/** Whatever holds a port is found by its id. Ending programs by name takes in others, unless the request names the tool. */
function processes({ phrase }: Clause, { clauses }: Reading): string[] {
  const ports = /\b(?:ports?|listening on|running on) :?\d/.test(phrase)
    ? (phrase.match(/\b\d{2,5}\b/g) ?? [])
    : [];
  if (ports.length > 0) {
    const tools = new Set(clauses.flatMap((clause) => clause.phrase.match(DEVELOPMENT_SERVER) ?? []));
    return [
      PART.processById,
      ...ports.map((port) => `${port}/tcp`),
      ...[...tools].map((tool) => `*${tool}*`),
    ];
  }
  return /^\S+ (?:-9 |(?:the )?process |pid ){0,2}\d+$/.test(phrase) ? phrase.split(" ").slice(-1) : [];
}
