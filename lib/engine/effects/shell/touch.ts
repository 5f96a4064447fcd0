import type { FileAccess, NetworkEffect } from "../effect";
import { networkEffect, parseAddress } from "../hosts";
import {
  DOUBT,
  excerpt,
  hasUnknown,
  isLiteral,
  knownStretches,
  likelyValue,
  LOCAL_DATA,
  STAR,
} from "../marks";
import {
  anchor,
  fileEffect,
  homeOf,
  isDiskDevice,
  isStreamDevice,
  isTemporary,
  isWithin,
  normalise,
} from "../paths";
import { noteLoss } from "../untracked-files";
import { nativePath } from "../windows-paths";
import { PIPE_PATH } from "./expand";
import type { Elsewhere, Frame } from "./frame";
import { onlyFolder } from "./variables";

const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\/([^/]+)\/([^/]+)$/;
const EVERY_NAME = new RegExp(`^(?:\\./)?[.${STAR}]+$`);

/** Records that a command touches `path`, from every folder that the shell could be in. */
export function touchFile(frame: Frame, access: FileAccess, given: string, recursive = false): void {
  if (given === "" || given.startsWith(PIPE_PATH)) return;
  const path = nativePath(given, frame.analysis.place);
  const { folders, strandedIn } = frame.scope;
  for (const folder of path.startsWith("/") ? ["/"] : folders) {
    touchAbsolute(frame, access, startsUnknown(path) ? path : anchor(path, folder), recursive);
  }
  // `cd build; rm -rf *` empties the wrong folder when there is no `build`.
  const sweeps = access === "delete" && (recursive || EVERY_NAME.test(path)) && !path.startsWith("..");
  if (sweeps && strandedIn !== undefined && !startsUnknown(path)) {
    touchAbsolute(frame, access, anchor(path, strandedIn), recursive);
  }
}

/** Call it before a file is deleted. What the same command made is no loss. */
export function noteUntrackedLoss(frame: Frame, path: string): void {
  const { effects, place, contents, createdFolders } = frame.analysis;
  const absolute = locate(frame, path);
  const folder = absolute.slice(0, absolute.lastIndexOf("/"));
  const isNew = contents.has(absolute) || (createdFolders.has(folder) && folder !== place.workspace);
  if (!frame.elsewhere && !isNew) noteLoss(effects, absolute, place);
}

/** As `noteUntrackedLoss`, before a file's whole content is replaced. */
export function noteReplacement(frame: Frame, path: string): void {
  if (!frame.analysis.testedFiles.has(locate(frame, path))) noteUntrackedLoss(frame, path);
}

function startsUnknown(path: string): boolean {
  return hasUnknown(path.charAt(0));
}

function touchAbsolute(frame: Frame, access: FileAccess, marked: string, recursive: boolean): void {
  const { effects, budget, contents } = frame.analysis;
  budget.countChars(marked.length);
  if (frame.elsewhere) return touchElsewhere(frame, frame.elsewhere, access, marked, recursive);
  const path = likelyValue(marked);
  const socket = SOCKET_PATH.exec(path);
  if (socket) return contactHost(frame, "write", `${socket[1]}:${socket[2]}`, true);
  if (access !== "delete" && isStreamDevice(path)) return;
  if (access === "delete" && (hasUnknown(path) || marked.includes(DOUBT))) {
    return effects.unknown(
      "unresolved",
      `delete ${excerpt(path)}, a path that depends on a value that may be empty or is not known`,
    );
  }
  if (hasUnknown(path)) return touchPartlyKnown(frame, access, path, recursive);
  const effect = fileEffect(access, anchor(path, "/"), recursive);
  if (access === "write" && isDiskDevice(effect.path)) return effects.capability("disk.destroy", effect.path);
  if (access !== "read") contents.delete(effect.path);
  else if (frame.discreet || isOwnScratchFile(frame, effect.path)) effect.undisclosed = true;
  effects.add(effect);
  if (frame.analysis.links.size > 0) touchThroughLinks(frame, access, path, recursive);
}

/** Elsewhere the write may have been skipped, as in `[ -f .env ] || echo A=1 > .env`, and left a real secret in place. */
function isOwnScratchFile({ analysis: { contents, place } }: Frame, path: string): boolean {
  const content = contents.get(path);
  if (content === undefined || !isTemporary(path) || !isLiteral(content)) return false;
  return !isWithin(path, place.workspace) && !isWithin(path, homeOf(place));
}

function touchThroughLinks(frame: Frame, access: FileAccess, path: string, recursive: boolean): void {
  const { links, budget } = frame.analysis;
  const tidy = normalise(path);
  for (const [link, target] of links) {
    budget.countChars(link.length);
    const removesLink = access === "delete" && tidy === link && !path.endsWith("/");
    if (!isWithin(tidy, link) || removesLink || isWithin(target, link)) continue;
    budget.nested(() => touchAbsolute(frame, access, target + tidy.slice(link.length), recursive));
  }
}

/** Below a known folder, the unknown stretches of a path are wildcards. */
function touchPartlyKnown(frame: Frame, access: FileAccess, path: string, recursive: boolean): void {
  const { effects, place } = frame.analysis;
  const stretches = knownStretches(path);
  if (!startsUnknown(path))
    return effects.add(fileEffect(access, anchor(stretches.join(STAR), "/"), recursive));
  if (access === "write")
    return effects.unknown("unresolved", `write to ${excerpt(path)}, a path that is not known`);
  effects.unknown("opaque", `read ${excerpt(path)}, a path that is not known`);
  // Wherever it leads, the end of the path still says what kind of file it is.
  const tail = stretches.at(-1) ?? "";
  if (tail.startsWith("/") && !tail.includes("..") && tail.length > 1) {
    effects.add(fileEffect("read", anchor(STAR + STAR + tail, place.workspace), recursive));
  }
}

function touchElsewhere(
  frame: Frame,
  { kind, name, mounts = [] }: Elsewhere,
  access: FileAccess,
  path: string,
  recursive: boolean,
): void {
  const { effects } = frame.analysis;
  if (access === "write" && isDiskDevice(path)) effects.capability("disk.destroy", path);
  const tidy = startsUnknown(path) ? path : normalise(path);
  for (const { inside, outside, isVolume } of access === "read" ? [] : mounts) {
    frame.analysis.budget.countChars(inside.length);
    if (!isWithin(tidy, inside) && !(recursive && isWithin(inside, tidy))) continue;
    if (!isVolume)
      touchAbsolute(
        { ...frame, elsewhere: undefined },
        access,
        outside + tidy.slice(inside.length),
        recursive,
      );
    else if (access === "delete" && recursive && ["", `/${STAR}`].includes(tidy.slice(inside.length)))
      effects.capability("infrastructure.destroy", outside);
  }
  const loses = access === "delete" && kind !== "disposable" && (recursive || kind === "host");
  if (loses && !isTemporary(tidy))
    effects.unknown("unresolved", `delete ${excerpt(path)} on ${excerpt(name)}`);
}

export function contactHost(
  frame: Frame,
  access: NetworkEffect["access"],
  address: string,
  carriesData = false,
): void {
  const { effects } = frame.analysis;
  const { host, port, carriesLocalData } = parseAddress(address);
  const carries = carriesData || carriesLocalData;
  if (host !== undefined) effects.add(networkEffect(access, host, port, carries));
  else if (access === "write" || carries)
    effects.unknown("unresolved", "send data to a host that is not known");
  else effects.unknown("opaque", "read from a host that is not known");
}

/** The absolute, normalised form of a path; it holds marks where that is not known. */
export function locate(frame: Frame, given: string): string {
  const path = nativePath(given, frame.analysis.place);
  const absolute = startsUnknown(path) ? path : anchor(path, onlyFolder(frame.scope.folders));
  frame.analysis.budget.countChars(absolute.length);
  return hasUnknown(absolute) ? absolute : normalise(anchor(absolute, "/"));
}

/** Records a read, and returns as much of the content as is known. */
export function readContent(frame: Frame, path: string): string {
  if (path === "-" || path === "/dev/stdin") return frame.stdin;
  if (path === "/dev/null") return "";
  if (path.startsWith(PIPE_PATH)) return path.slice(PIPE_PATH.length);
  touchFile(frame, "read", path);
  return writtenContent(frame, path) ?? LOCAL_DATA;
}

/** What this same command has put into the file, if anything. */
export function writtenContent(frame: Frame, path: string): string | undefined {
  const { contents, budget } = frame.analysis;
  const content = contents.size === 0 || frame.elsewhere ? undefined : contents.get(locate(frame, path));
  budget.countChars(content?.length ?? 0);
  return content;
}

export function writeContent(frame: Frame, path: string, content: string, appends = false): void {
  const before = appends ? (writtenContent(frame, path) ?? `${LOCAL_DATA}\n`) : "";
  if (!appends) noteReplacement(frame, path);
  touchFile(frame, "write", path);
  rememberContent(frame, path, before + content);
}

export function rememberContent(frame: Frame, path: string, content: string): void {
  const absolute = locate(frame, path);
  if (isLiteral(absolute) && !frame.elsewhere) frame.analysis.contents.set(absolute, content);
}
