import { z } from "zod";
import { LIMITS } from "../limits";
import { pathSchema, requiredText, sentenceSchema } from "../text";

export const CHECK_LIMITS = {
  /** That requests state for one intent, and that one workspace has as defaults. */
  checks: 50,
  /** Of a check's command, text or pattern. */
  checkChars: 10_000,
  /** Of a file whose content is checked. */
  checkedFileChars: 6_000_000,
  /** For a pattern to be tried on a file. */
  patternSeconds: 2,
  /** Of a failed check's output, from its end, in the intent's view. */
  shownOutputChars: 2000,
  /** For which `complete` waits for the checks before it answers. */
  completeWaitSeconds: 10,
} as const;

/** `^` and `$` match at each line. */
export const PATTERN_FLAGS = "m";

function compiles(pattern: string): boolean {
  try {
    new RegExp(pattern, PATTERN_FLAGS);
    return true;
  } catch {
    return false;
  }
}

/** In the order in which they run, so that an agent's check cannot change what someone else's has passed. */
const ORIGINS = ["agent", "person", "workspace"] as const;
const originSchema = z.enum(ORIGINS);
export type CheckOrigin = z.infer<typeof originSchema>;

const text = requiredText(CHECK_LIMITS.checkChars);
const common = {
  deliverable: sentenceSchema.optional(),
  /** Who stated it. Remit sets this, whatever a caller sends. */
  origin: originSchema.optional(),
};

/** Strict, or a misspelt `contains` would leave a check that passes for any content. */
export const checkSchema = z.discriminatedUnion(
  "type",
  [
    z.strictObject({ type: z.literal("command"), command: text, cwd: pathSchema.optional(), ...common }),
    z.strictObject({
      type: z.literal("file"),
      path: pathSchema,
      contains: text.optional(),
      pattern: text.refine(compiles, "must be a regular expression").optional(),
      ...common,
    }),
    z.strictObject({
      type: z.literal("url"),
      url: requiredText(LIMITS.urlChars)
        .trim()
        .refine((url) => /^https?:\/\//i.test(url) && URL.canParse(url), "must be an http or https URL"),
      ...common,
    }),
  ],
  "must be command, file or url",
);

/** Something that must hold before an intent is completed. */
export type Check = z.infer<typeof checkSchema>;

export const statedChecksSchema = z
  .array(checkSchema)
  .max(CHECK_LIMITS.checks, `must have at most ${CHECK_LIMITS.checks} items`);

const rankOf = ({ origin = "agent" }: Check): number => ORIGINS.indexOf(origin);

function keyOf(check: Check): string {
  const members = Object.entries({ ...check, origin: undefined }).filter(([, value]) => value !== undefined);
  return JSON.stringify(members.sort(([a], [b]) => a.localeCompare(b, "en")));
}

/** Loses no check. One that is stated twice runs once, in its later place. */
export function mergeChecks(...lists: (readonly Check[] | undefined)[]): Check[] {
  const byRank = (a: Check, b: Check): number => rankOf(a) - rankOf(b);
  const ranked = lists.flatMap((list) => list ?? []).sort(byRank);
  return [...new Map(ranked.map((check) => [keyOf(check), check])).values()].sort(byRank);
}

/** A sentence in parts: words, and exact texts that are shown as code. */
export function checkInWords(check: Check): (string | { exact: string })[] {
  switch (check.type) {
    case "command":
      return [{ exact: check.command }, " succeeds", ...(check.cwd ? [" in ", { exact: check.cwd }] : [])];
    case "url":
      return [{ exact: check.url }, " answers"];
    case "file": {
      const { path, contains, pattern } = check;
      const holds = contains ? [" contains ", { exact: contains }] : [];
      const matches = pattern ? [contains ? " and matches " : " matches ", { exact: pattern }] : [];
      return [{ exact: path }, ...(contains || pattern ? [...holds, ...matches] : [" exists"])];
    }
  }
}

export function describeCheck(check: Check): string {
  return checkInWords(check)
    .map((part) => (typeof part === "string" ? part : `\`${part.exact}\``))
    .join("");
}

export const ORIGIN_WORDS: Record<CheckOrigin, string> = {
  agent: "Stated by the agent",
  person: "Stated by a person",
  workspace: "A default of the workspace",
};
