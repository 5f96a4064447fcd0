import { posix } from "node:path";
import type { FileAccess, FileEffect, Place } from "./effect";
import { hasWildcard, OWN_PROCESS, spell, TOKEN } from "./marks";
import { UNKNOWN_HOME } from "./unknown-home";
import { nativePath } from "./windows-paths";

const PARENT_SEGMENT = /(?:^|\/)\.\.(?:\/|$)/;
const UNTIDY = /\/\.{0,2}(?:\/|$)/;
const GENERATED_NAME = new RegExp(`/[${TOKEN}${OWN_PROCESS}.]*[${TOKEN}${OWN_PROCESS}](?=/|$)`, "g");
const STREAM_DEVICE = /^\/dev\/(?:null|zero|full|u?random|tty|stdin|stdout|stderr|fd\/\d+)$/;
const DISK_DEVICE = /^\/dev\/(?:[shv]d[a-z*?[]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop\d)/;

export function homeOf(place: Place): string {
  return place.home ?? UNKNOWN_HOME;
}

/** Expands a leading `~`. Another user's home is taken to lie beside `home`. */
export function expandTilde(path: string, home: string): string {
  if (!path.startsWith("~")) return path;
  const slash = path.indexOf("/");
  const user = slash < 0 ? path.slice(1) : path.slice(1, slash);
  const rest = slash < 0 ? "" : path.slice(slash);
  if (user === "") return home + rest;
  if (!/^[a-z_][\w.-]*$/i.test(user)) return path;
  return (user === "root" ? "/root" : posix.join(posix.dirname(home), user)) + rest;
}

/** Makes `path` absolute without normalising it. */
export function anchor(path: string, folder: string): string {
  if (path.startsWith("/")) return path;
  return folder.endsWith("/") ? folder + path : `${folder}/${path}`;
}

export function normalise(absolute: string): string {
  return UNTIDY.test(absolute) ? posix.resolve("/", absolute) : absolute;
}

/** Whether `path` is `folder` or lies below it. */
export function isWithin(path: string, folder: string): boolean {
  if (!path.startsWith(folder)) return false;
  return path.length === folder.length || path.charAt(folder.length) === "/" || folder.endsWith("/");
}

export function isTemporary(path: string): boolean {
  return /^(?:(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)|\/[a-z]\/Users\/[^/]+\/AppData\/Local\/Temp)(?:\/|$)/.test(
    path,
  );
}

/** Reading or writing such a device touches no file. */
export function isStreamDevice(path: string): boolean {
  return STREAM_DEVICE.test(path);
}

export function isDiskDevice(path: string): boolean {
  return DISK_DEVICE.test(path);
}

/** A guess from the name alone: it has an extension, or is a dotfile. */
export function looksLikeFile(path: string): boolean {
  return /\.[^./]+$/.test(path);
}

/** `/tmp/$$` is one folder with a generated name, and not everything in `/tmp`. */
function withNamedTokens(path: string): string {
  return hasWildcard(path) && isTemporary(path) ? path.replace(GENERATED_NAME, "/[0-9A-Za-z]*") : path;
}

/** `absolute` may be untidy, and may hold wildcard marks but no unknown ones. */
export function fileEffect(access: FileAccess, absolute: string, recursive = false): FileEffect {
  const path = normalise(absolute);
  const effect: FileEffect = { kind: "file", access, path: spell(withNamedTokens(path), "*") };
  if (recursive) effect.recursive = true;
  if (hasWildcard(path)) effect.glob = true;
  // Deleting `link/` or `link/.` goes through the link, where deleting `link` does not.
  const followsLink = access === "delete" && (absolute.endsWith("/") || absolute.endsWith("/."));
  if (followsLink || PARENT_SEGMENT.test(absolute)) effect.spelled = spell(absolute, "*");
  return effect;
}

/** A path that an action names directly, with no shell in between. */
export function placedPath(path: string, place: Place): string {
  return anchor(expandTilde(nativePath(path, place), homeOf(place)), place.workspace);
}
