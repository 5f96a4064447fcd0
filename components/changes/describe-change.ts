import type { Tone } from "@/components/ui/badge";
import { revealed } from "@/components/ui/reveal";
import { describeUnkept } from "@/lib/engine/describe-unkept";
import type { Entry, EntryOf, PathChange } from "@/lib/platform/checkpoints/entry";

export interface ChangeWords {
  /** One word for what happened. */
  verb: "Added" | "Changed" | "Deleted" | "Replaced";
  tone: Tone;
  /** The path, or what git calls the thing. */
  name: string;
  /** Whatever the verb and the name leave unsaid. */
  notes: string[];
  /** There may be lines to compare. */
  hasDiff: boolean;
}

const STASH_LIST = ".git/logs/refs/stash";
const REF_KINDS = [
  { prefix: ".git/refs/heads/", noun: "git branch" },
  { prefix: ".git/refs/tags/", noun: "git tag" },
  { prefix: ".git/refs/remotes/", noun: "git remote branch" },
  { prefix: ".git/refs/", noun: "git reference" },
  { prefix: ".git/", noun: "git" },
];

/** A name is one line, so here a new line or a tab is hidden too, as is a space at either end. */
export function onOneLine(name: string): string {
  return name.replace(/[\n\t]|^ | $/g, (character) =>
    character === "\n" ? "‹U+000A›" : character === "\t" ? "‹U+0009›" : "‹U+0020›",
  );
}

const plain = (text: string): string => revealed(onOneLine(text));
const octal = (mode: number): string => (mode & 0o7777).toString(8).padStart(3, "0");
const isExecutable = (mode: number): boolean => (mode & 0o100) !== 0;

function refTarget({ value }: EntryOf<"ref">): string {
  return value.startsWith("ref: ") ? plain(value.replace(/^ref: (refs\/heads\/)?/, "")) : value.slice(0, 10);
}

function nounOf(entry: Entry): string {
  switch (entry.kind) {
    case "file":
      return entry.database ? "SQLite database" : isExecutable(entry.mode) ? "executable file" : "file";
    case "folder":
      return "folder";
    case "link":
      return `link to ${plain(entry.target)}`;
    case "ref":
      return `at ${refTarget(entry)}`;
    case "index":
      return "what is staged";
    case "unkept":
      return "";
  }
}

function modeNote(before: number, after: number): string {
  const numbers = `mode ${octal(before)} to ${octal(after)}`;
  if (isExecutable(before) === isExecutable(after)) return numbers;
  return `${isExecutable(after) ? "now" : "no longer"} executable (${numbers})`;
}

function notesOn(before: Entry | null, after: Entry | null): (string | false | undefined)[] {
  if (!before || !after || before.kind === "unkept" || after.kind === "unkept") {
    return [before, after].map((entry) => entry !== null && nounOf(entry) !== "file" && nounOf(entry));
  }
  if (before.kind === "file" && after.kind === "file") {
    return [
      (after.database ?? before.database) && "SQLite database",
      before.mode !== after.mode && modeNote(before.mode, after.mode),
      before.hash === after.hash && "same content",
    ];
  }
  if (before.kind === "folder" && after.kind === "folder")
    return ["folder", `mode ${octal(before.mode)} to ${octal(after.mode)}`];
  if (before.kind === "ref" && after.kind === "ref")
    return [`from ${refTarget(before)} to ${refTarget(after)}`];
  return before.kind === "index" ? [nounOf(before)] : [`was: ${nounOf(before)}`, `now: ${nounOf(after)}`];
}

function nameOf({ path, before, after }: PathChange): string {
  const kinds = [before?.kind, after?.kind];
  const ref = kinds.some((kind) => kind === "ref" || kind === "index")
    ? REF_KINDS.find(({ prefix }) => path.startsWith(prefix))
    : undefined;
  if (ref) return `${ref.noun} ${path.slice(ref.prefix.length)}`;
  return kinds.every((kind) => kind === undefined || kind === "folder") ? `${path}/` : path;
}

function verbOf({ before, after }: PathChange): Pick<ChangeWords, "verb" | "tone"> {
  if (!before) return { verb: "Added", tone: "good" };
  if (!after) return { verb: "Deleted", tone: "bad" };
  const isLike = before.kind === after.kind || before.kind === "unkept" || after.kind === "unkept";
  return isLike ? { verb: "Changed", tone: "accent" } : { verb: "Replaced", tone: "warn" };
}

export function describeChange(change: PathChange & { database?: string | undefined }): ChangeWords {
  const { before, after, database } = change;
  if (database !== undefined)
    return { ...verbOf(change), name: onOneLine(database), notes: ["PostgreSQL database"], hasDiff: false };
  if (change.path === STASH_LIST)
    return { ...verbOf(change), name: "git’s list of stashes", notes: [], hasDiff: false };
  const unkept = [after, before].find((entry) => entry?.kind === "unkept");
  const [was, is] = [before, after].map((entry) => (entry?.kind === "file" ? entry : undefined));
  const notes = [...notesOn(before, after), unkept && `no copy was kept: ${describeUnkept(unkept.cause)}`];
  return {
    ...verbOf(change),
    name: onOneLine(nameOf(change)),
    notes: notes.filter((note): note is string => Boolean(note)),
    hasDiff: !unkept && was?.hash !== is?.hash && !was?.database && !is?.database,
  };
}
