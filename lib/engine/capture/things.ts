import type { Place } from "../effects/effect";
import { looksLikeFile } from "../effects/paths";
import { scopePath } from "./locations";
import { pathIn } from "./names";
import { wordSet } from "./prose";
import { FILE_EXTENSIONS, FOLDER_NAMES, LANGUAGE_EXTENSIONS, PROJECT_PARTS } from "./vocabulary/things";

/** A part of the file system that a request names. */
interface Thing {
  /** As people would say it. */
  name: string;
  /** Wherever it may be: "migrations/" also means `db/migrations`. For what must be protected. */
  anywhere: string[];
  /** Where it was said to be. For what may be changed, so empty when that is a guess. */
  exactly: string[];
}

const SEPARATORS = wordSet(", : ( ) & + / and or nor");
const LEADING_FILLER =
  /^(?:(?:the|a|an|any|all|my|our|your|these|those|this|existing|current|other|new|of|with|to|at|in|on|into|under|inside|within|below|from|anything|everything|files?|code|stuff|contents?|changes|edits|modifications|matching|only|either|whole|entire) )+/i;
const TRAILING_FILLER =
  /(?: (?:yet|now|please|again|too|either|only|directly|at all|for now|this time|though|as well|anymore|themselves|itself|by hand|manually|in any way|if needed)){1,3}$/i;
const CONTAINER =
  /^(?:(\S+) (folder|directory|dir|file|files|module|package)|(?:folder|directory|dir|file) (\S+))$/i;
/** "The API spec in api.yaml" is that whole file, unlike "the port in config.yaml". */
const FILLS_ITS_PLACE =
  /^(?:(?:auto-?)?generated|vendored) \S+(?: \S+)?$|^(?:open)?api (?:spec|specification|contract|schema)$/i;
/** "My data in out/" is all of that folder, though "the data in seed.ts" is only part of a file. */
const FILLS_A_FOLDER =
  /^(?:\S+ )?(?:data(?:sets)?|results|outputs?|reports|notes|images|photos|assets|uploads|backups|exports|logs|work)$/i;
const NOT_A_NAME =
  /^(?:this|that|other|same|current|any|new|source|these|those|existing|unrelated|more|extra|working|root|home|parent|project|temp|temporary|original|single|one|relevant|necessary|appropriate|right|correct|main|broken|failing|following|given|above|(?:affect|relat|requir|need|mention|list|specifi|chang|modifi)ed)$/i;

/** The items of a list such as "the tests, docs/ or package.json". */
export function splitList(words: readonly string[]): string[] {
  const items: string[][] = [[]];
  for (const word of words) {
    if (SEPARATORS.has(word.toLowerCase())) items.push([]);
    else items.at(-1)?.push(word);
  }
  return items.map((item) => item.join(" ").replace(TRAILING_FILLER, "")).filter(Boolean);
}

/** The things that a verb acts on directly. "The port in config.yaml" is not one: it is only part of a file. */
export function thingsIn(object: readonly string[], place: Place): Thing[] {
  return splitList(object)
    .filter((item) => !/\b(?:code|files?|anything) under test$/i.test(item))
    .flatMap((item) => thingNamed(item.replace(LEADING_FILLER, ""), place) ?? []);
}

function thingNamed(text: string, place: Place): Thing | undefined {
  const [first = "", second] = text.split(" ");
  const extensions = second === "files" ? extensionsOf(first) : [];
  if (extensions.length > 0) {
    const globs = extensions.map((extension) => `**/*.${extension}`);
    return { name: `${first} files`, anywhere: globs, exactly: globs };
  }

  const path = pathIn(first, place);
  if (
    path !== undefined &&
    !first.endsWith("'s") &&
    !/^(?:version|field|section|entry|script)s?$/.test(second ?? "")
  ) {
    return thingAt(path, place);
  }

  const [, kind = text, folder] = /^(.+?) (?:in|under|inside) (?:the )?(\S+)/.exec(text) ?? [];
  const part = PROJECT_PARTS.find(({ name }) => name.test(kind.toLowerCase()));
  if (part) {
    const within = folder === undefined ? undefined : pathIn(folder, place);
    // "The tests in tests/unit" are that whole folder; "the tests in src/" are not.
    if (within !== undefined && within.includes(kind.toLowerCase().slice(-5, -1)))
      return thingAt(within, place);
    const prefix = within === undefined ? "" : `${scopePath(within, place)}/`;
    const globs = part.globs.map((glob) => `${prefix}**/${glob}`);
    return { name: kind.toLowerCase(), anywhere: globs, exactly: globs };
  }
  const location = folder === undefined ? undefined : pathIn(folder, place);
  const fillsIt = FILLS_ITS_PLACE.test(kind) || (FILLS_A_FOLDER.test(kind) && !looksLikeFile(location ?? ""));
  if (location !== undefined && fillsIt) return thingAt(location, place);
  if (FOLDER_NAMES.test(text.replace(/ code$/, ""))) return thingAt(`${first}/`, place);

  const [, before, container = "", after] = CONTAINER.exec(text) ?? [];
  const name = before ?? after;
  if (name === undefined || NOT_A_NAME.test(name) || !/^[\w.][\w./-]*$/.test(name)) return undefined;
  if (pathIn(name, place) !== undefined) return thingAt(name, place);
  const globs = /^(?:file|module)/i.test(container) ? [`**/${name}`, `**/${name}.*`] : [`**/${name}`];
  // "The billing files" may be called anything.
  return { name, anywhere: globs, exactly: /^files$/i.test(container) ? [] : globs };
}

/** Of a kind of file: ".sql", "SQL" or "Python". */
function extensionsOf(kind: string): readonly string[] {
  const name = kind.toLowerCase().replace(/^\./, "");
  const isExtension =
    /^\w+$/.test(name) &&
    !/^(?:env|lock|conf|key|db|service)$/.test(name) &&
    FILE_EXTENSIONS.test(`.${name}`);
  return LANGUAGE_EXTENSIONS.get(name) ?? (isExtension ? [name] : []);
}

function thingAt(written: string, place: Place): Thing {
  const path = scopePath(written, place);
  const isBareName = !path.includes("/") && !/^(?:\.{1,2}(?:\/|$)|[/~])/.test(written);
  const anywhere = [isBareName ? `**/${path}` : path];
  return { name: path, anywhere, exactly: written.endsWith("/") ? [path] : anywhere };
}
