import type { Refusal } from "@/components/ui/form";
import type { Fault, Path, Problem } from "@/lib/engine/world-model/problem";
import { parseYaml } from "@/lib/engine/world-model/yaml/parse-yaml";

export function faultAt(path: Path | undefined, message: string): Fault {
  return { severity: "error", check: "schema", path, message };
}

const isKeyed = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Only its syntax is checked here. The server checks the rest. */
export function readPlan(yaml: string): { plan: object } | { problems: Problem[] } {
  const parsed = parseYaml(yaml);
  if (parsed.problems.length > 0) return { problems: parsed.problems };
  if (isKeyed(parsed.value)) return { plan: parsed.value };
  return {
    problems: [parsed.locate(faultAt([], "A plan has “steps:”, with a list of steps below it."))],
  };
}

function nameStep(plan: unknown, position: number): string {
  const step: unknown = isKeyed(plan) && Array.isArray(plan.steps) ? plan.steps[position] : undefined;
  const id = isKeyed(step) ? step.id : undefined;
  return typeof id === "string" || typeof id === "number" ? `Step “${id}”` : `Step ${position + 1}`;
}

/** Gives each of the server's objections to a plan its line, and its step's name. */
export function placeRefusal(yaml: string, { detail, errors = [] }: Refusal): Problem[] {
  const parsed = parseYaml(yaml);
  if (errors.length === 0) return [faultAt(undefined, detail)];
  return errors.map(({ path: dotted, message }) => {
    const path = dotted.split(".").filter(Boolean);
    const inStep = path[0] === "steps" && path.length > 1;
    const member = (inStep ? path.slice(2) : path).join(".");
    const owner = inStep ? nameStep(parsed.value, Number(path[1])) : "The plan";
    const subject = member ? `${owner}: ${member}` : owner;
    const unknownKey = /^Unrecognized keys?: "([^"]*)"/.exec(message)?.[1];
    const sentence = `${subject}${/^[A-Z]/.test(message) ? ":" : ""} ${message}.`;
    return parsed.locate(faultAt(unknownKey ? [...path, unknownKey] : path, sentence));
  });
}
