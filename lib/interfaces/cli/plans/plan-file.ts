import { isPair, visit } from "yaml";
import { z } from "zod";
import { LIMITS } from "../../../engine/limits";
import { planSchema, type PlanDefinition } from "../../../engine/plans/plan";
import { MODEL_LIMITS } from "../../../engine/world-model/limits";
import type { Problem } from "../../../engine/world-model/problem";
import { parseYaml, type ParsedYaml } from "../../../engine/world-model/yaml/parse-yaml";
import { parseInput } from "../../../features/use-case/parse-input";
import { CommandError, RemitError } from "../../../platform/errors";
import { ApiCallError } from "../api-caller";
import { nameOf, readNamedFile } from "../read-file";

const FAULTS_NAMED = 5;
/** Members whose text is for people, or is a file's or a request's own. */
const PROSE = new Set(["title", "why", "task", "description", "content", "body", "from", "to", "patch"]);
/** A shell takes none of these for what it looks like, so the command would quietly do something else. */
const TYPOGRAPHY: [RegExp, string][] = [
  [/(?:^|[\s=])[“”‘’„]/, "curly quotes"],
  [/[\u00A0\u202F]/, "a no-break space"],
  [/\s[–—]\w/, "a long dash"],
];

const faultsSchema = z.object({
  errors: z.array(z.object({ path: z.string(), message: z.string() })).min(1),
});

type Located = Pick<Problem, "line" | "message">;

export interface PlanFile {
  plan: PlanDefinition;
  /** Rethrows a server's refusal, with the line of the step at fault. */
  blame: (error: unknown) => never;
}

function refuse(file: string, faults: readonly Located[]): never {
  const sentences = faults
    .slice(0, FAULTS_NAMED)
    .map(({ line, message }) => `${nameOf(file)}${line === undefined ? "" : `:${line}`}: ${message}`);
  const more = faults.length > FAULTS_NAMED ? ` And ${faults.length - FAULTS_NAMED} more.` : "";
  throw new CommandError(sentences.join(" ") + more, 2);
}

/** What an editor or a chat put in place of what was typed. Within straight quotes, it is taken as meant. */
function findTypography({ text, document }: ParsedYaml): Located[] {
  const faults: Located[] = [];
  visit(document, {
    Scalar(role, { type, value, range }, above) {
      const pair = above.findLast(isPair);
      if (type !== "PLAIN" || typeof value !== "string") return;
      if (role !== "key" && isPair(pair) && PROSE.has(String(pair.key))) return;
      const unquoted = value.replace(/"[^"]*"|'[^']*'/g, "_");
      const [, what] = TYPOGRAPHY.find(([pattern]) => pattern.test(unquoted)) ?? [];
      if (what === undefined || faults.length > FAULTS_NAMED) return;
      faults.push({
        line: text.slice(0, range?.[0]).split("\n").length,
        message: `This has ${what}. Type the plain form, or if it is meant, put straight quotes around it.`,
      });
    },
  });
  return faults;
}

function findFaults(parsed: ParsedYaml): Located[] {
  if (parsed.problems.length === 0) return findTypography(parsed);
  const line = parsed.text.split("\n").findIndex((each) => /^\s*\/[/*]/.test(each)) + 1;
  const isJson = /^\s*[{/]/.test(parsed.text);
  return isJson && line > 0
    ? [{ line, message: "This is a comment, which JSON cannot hold." }]
    : parsed.problems;
}

function lineOf(parsed: ParsedYaml | undefined, path: string, message: string): number | undefined {
  const unknownKey = /^Unrecognized keys?: "([^"]*)"/.exec(message)?.[1];
  const steps = [...(path ? path.split(".") : []), ...(unknownKey === undefined ? [] : [unknownKey])];
  return parsed?.locate({ severity: "error", check: "schema", message, path: steps }).line;
}

function checked(file: string, value: unknown, parsed: ParsedYaml | undefined): PlanDefinition {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    refuse(file, [{ message: "A plan is keys with values, with its list of steps under `steps`." }]);
  try {
    return parseInput(planSchema, value);
  } catch (error) {
    if (!(error instanceof RemitError)) throw error;
    const faults = faultsSchema.parse(error.details).errors.map(({ path, message }) => ({
      line: lineOf(parsed, path, message),
      message: `${path || "The plan"}${/^[A-Z]/.test(message) ? ":" : ""} ${message}.`,
    }));
    return refuse(file, faults);
  }
}

/** JSON may be as long as a request, which is more than YAML's parser takes. */
function readLongJson(text: string): unknown {
  try {
    return text.length > MODEL_LIMITS.modelChars ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** YAML or JSON. A fault in its form is bad input, and is named with its line. */
export async function readPlanFile(file: string): Promise<PlanFile> {
  const text = await readNamedFile(file, LIMITS.requestBodyBytes);
  const long = readLongJson(text);
  const parsed = long === undefined ? parseYaml(text) : undefined;
  const faults = parsed ? findFaults(parsed) : [];
  if (faults.length > 0) refuse(file, faults);
  return {
    plan: checked(file, long ?? parsed?.value, parsed),
    blame(error) {
      const fault = error instanceof ApiCallError && faultsSchema.safeParse(error.problem).data?.errors[0];
      if (fault && fault.path.startsWith("steps")) {
        const line = lineOf(parsed, fault.path, fault.message);
        error.message = `${nameOf(file)}${line === undefined ? "" : `:${line}`}: ${error.message}`;
      }
      throw error;
    },
  };
}
