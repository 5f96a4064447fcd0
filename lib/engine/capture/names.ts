import type { Environment, Place } from "../effects/effect";
import { absolutePath, isInWorkspace } from "./locations";
import {
  BARE_FILE_NAMES,
  FILE_EXTENSIONS,
  FILESYSTEM_ROOTS,
  HOME_FILES,
  PRODUCT_NAMES,
} from "./vocabulary/things";

const PATH_CHARACTERS = /^[\p{L}\p{N}_./~*@+[\]-]+$/u;
const WORD_PAIR =
  /^(?:and\/or|ci\/cd|i\/o|n\/a|read\/write|yes\/no|\/dev\/(?:null|std\w+|u?random|tty)|(?:origin|upstream)\/.*|[\d/.]+)$/i;

/** The path that a word names, without any line number, or nothing if it names none. */
export function pathIn(word: string, place: Place): string | undefined {
  const path = word
    .replace(/^[\w.-]+\\[\w.*\\-]*$/, (windowsPath) => windowsPath.replaceAll("\\", "/"))
    .replace(/^@(?=.*\.)/, "")
    .replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, "~")
    .replace(/(?::\d{1,6}(?:[-:]\d{1,6})?|'s)$/, "");
  const homeFile = HOME_FILES.exec(path)?.[1];
  if (homeFile !== undefined) return `~/.${homeFile}`;
  if (path === "~" || path === "/" || path === ".." || path === "../") return path;
  // A question mark within a path from the root stands for a space.
  const named = /^~?\//.test(path) ? path.replace(/\?(?=.*\.\w)/g, "") : path;
  if (!PATH_CHARACTERS.test(named) || WORD_PAIR.test(path) || PRODUCT_NAMES.test(path)) return undefined;
  if (path.startsWith("/")) {
    const topFolder = place.workspace.split("/")[1] ?? "";
    const isOnDisk = FILESYSTEM_ROOTS.test(path) || path.startsWith(`/${topFolder}/`);
    return isOnDisk || isInWorkspace(absolutePath(path, place), place) ? path : undefined;
  }
  if (hostIn(path) !== undefined || /^~[^/]/.test(path)) return undefined;
  const isPath = path.includes("/") || FILE_EXTENSIONS.test(path) || /^\.[a-z][\w.-]+$/.test(path);
  return isPath || BARE_FILE_NAMES.test(path) ? path : undefined;
}

const BARE_HOST =
  /^((?:[a-z\d-]{1,63}\.){1,6}(?:com|org|net|io|dev|ai|co|cloud|internal|local|corp|lan|example|eu|de|uk)|localhost|\d{1,3}(?:\.\d{1,3}){3})(?::\d{1,5})?(?:\/|$)/;

/** The host that a URL or a bare domain names. */
export function hostIn(word: string): string | undefined {
  const lower = word.toLowerCase();
  if (!/^https?:\/\//.test(lower)) return BARE_HOST.exec(lower)?.[1];
  const host = URL.canParse(lower) ? new URL(lower).hostname.replace(/^\[|\]$/g, "") : "";
  return /^[\w.:-]{1,253}$/.test(host) ? host : undefined;
}

/** The machine in a destination such as `deploy@web1`, `web1:/srv/app` or `web1.example.com`. */
export function serverIn(word: string): string | undefined {
  const [, user, host = "", path] =
    /^([\w.-]{1,60}@)?([a-z\d][a-z\d.-]{1,252})(:[/~](?!\/)\S*)?$/i.exec(word) ?? [];
  return user === undefined && path === undefined ? hostIn(host) : host.toLowerCase();
}

/** A host that the `coding` profile cannot simply read as a public page. */
export function isPrivateHost(host: string): boolean {
  return /^(?:10|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d|(?:^|\.)(?:internal|corp|lan|local|intranet)(?:\.|$)/.test(
    host,
  );
}

/** "The production build" and "a prod-like setup" are no places. */
const NOT_A_PLACE =
  "(?![ -](?:builds?|bundles?|mode|like|ready|grade|quality|code|config|configuration|settings|flags?|branch|dependencies|images?|profile|files?|docs))";
const ENVIRONMENT_NAMES: readonly [Environment, string][] = [
  [
    "production",
    "(?<!(?:pre|non)[ -])(?:production|prod|prd)|live(?= (?:site|database|db|servers?|data|system|cluster|env))|(?<=^(?:go|push|put|ship|take)(?: it| this)? )live",
  ],
  ["staging", "staging|stg|pre-?prod(?:uction)?|uat|qa|preview"],
  ["development", "development|dev|local|locally|test(?= (?:database|db|env))"],
];
const ENVIRONMENTS = ENVIRONMENT_NAMES.map(
  ([environment, names]) =>
    [environment, new RegExp(`(?<![a-z/.])(?:${names})(?![a-z/])${NOT_A_PLACE}`)] as const,
);

/** The environments that a lower-case phrase names. */
export function environmentsIn(phrase: string): Environment[] {
  return ENVIRONMENTS.filter(([, name]) => name.test(phrase)).map(([environment]) => environment);
}
