import { createHash } from "node:crypto";
import type { z } from "zod";
import { error, type Fault, type Path, type Problem } from "../world-model/problem";
import { cleanText, parseYaml, type ParsedYaml } from "../world-model/yaml/parse-yaml";
import { checkRunbook } from "./check-runbook";
import { RUNBOOK_LIMITS } from "./limits";
import { partSchema, runbookSchema, type Condition, type Runbook } from "./runbook";

export interface LoadedRunbook {
  /** With all that it includes. */
  runbook: Runbook;
  /** In the form that is stored. */
  yaml: string;
  /** SHA-256 of its text, followed by that of each part that it includes. */
  hash: string;
}

export type Loading = { loaded: LoadedRunbook; problems: [] } | { loaded?: undefined; problems: Problem[] };

/** The text of each part that a runbook may include, by name. */
export type Parts = ReadonlyMap<string, string>;

const LISTED_PROBLEMS = 50;

/** YAML reads a key with no value as null. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (typeof value !== "object" || value === null) return value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(members.map(([key, member]) => [key, withoutNulls(member)]));
}

function describeIssue({ code, input }: z.core.$ZodRawIssue): string | undefined {
  return code === "invalid_type" && input === undefined ? "is required" : undefined;
}

function toFaults(issue: z.core.$ZodIssue): Fault[] {
  const path = issue.path as Path;
  if (issue.code === "unrecognized_keys")
    return issue.keys.map((key) =>
      error("schema", [...path, key], `“${key}” is not a key that can stand here.`),
    );
  const { message } = (issue.code === "invalid_key" && issue.issues[0]) || issue;
  const subject = path.findLast((key) => typeof key === "string") ?? "A runbook";
  return [error("schema", path, `${subject}${/^[A-Z]/.test(message) ? ":" : ""} ${message}.`)];
}

/** Text and single items may stand for lists and mappings, so a path can have steps that the document lacks. */
function asWritten({ value }: ParsedYaml, path: Path = []): Path {
  let node = value;
  return path.filter((key) => {
    if (typeof node !== "object" || node === null || !(key in node)) return false;
    node = (node as Record<string, unknown>)[key];
    return true;
  });
}

/** A part that always applies comes first, so that the runbook's conditions can name its parameters, and any other last. */
function withParts(runbook: Runbook, parts: Parts): Runbook {
  return runbook.include.reduce((whole, { name, when }) => {
    const part = partSchema.parse(parseYaml(parts.get(name) ?? "").value);
    const narrow = <Item extends { when: Condition }>(item: Item): Item => ({
      ...item,
      when: { ...when, ...item.when },
    });
    const added = Object.fromEntries(
      Object.entries(part.parameters).map(([key, each]) => [key, narrow(each)]),
    );
    const first = Object.keys(when).length === 0 ? added : whole.parameters;
    return {
      ...whole,
      parameters: { ...first, ...added, ...whole.parameters },
      tools: [...whole.tools, ...part.tools.map(narrow)],
      functions: { ...part.functions, ...whole.functions },
    };
  }, runbook);
}

function read(parsed: ParsedYaml, parts: Parts): Runbook | Fault[] {
  const bare = /(?:^\s*-|:|[[,])\s*\{\{\s*\w+\s*\}\}/m;
  const { data, error: failure } = runbookSchema.safeParse(withoutNulls(parsed.value ?? {}), {
    error: describeIssue,
  });
  if (failure) {
    const hint = bare.test(parsed.text) ? " Text that starts with {{ needs quotes." : "";
    return failure.issues.flatMap(toFaults).map((fault) => ({ ...fault, message: fault.message + hint }));
  }
  const known = [...parts.keys()].join(", ");
  const missing = data.include.flatMap(({ name }, index) =>
    parts.has(name)
      ? []
      : error("reference", ["include", index], `There is no part “${name}”. There are: ${known}.`),
  );
  if (missing.length > 0) return missing;
  const runbook = withParts(data, parts);
  const faults = checkRunbook(runbook);
  return faults.length > 0 ? faults : runbook;
}

export function loadRunbook(text: string, parts: Parts): Loading {
  const yaml = cleanText(text);
  if (yaml.length > RUNBOOK_LIMITS.runbookChars)
    return {
      problems: [
        error("syntax", undefined, `A runbook has at most ${RUNBOOK_LIMITS.runbookChars} characters.`),
      ],
    };
  const parsed = parseYaml(yaml);
  if (parsed.problems.length > 0) return { problems: parsed.problems };
  const runbook = read(parsed, parts);
  if (Array.isArray(runbook)) {
    const located = runbook
      .slice(0, LISTED_PROBLEMS)
      .map((fault) => parsed.locate({ ...fault, path: asWritten(parsed, fault.path) }));
    return { problems: [...new Map(located.map((problem) => [JSON.stringify(problem), problem])).values()] };
  }
  const texts = [yaml, ...runbook.include.map(({ name }) => parts.get(name))];
  return {
    loaded: { runbook, yaml, hash: createHash("sha256").update(texts.join("")).digest("hex") },
    problems: [],
  };
}
