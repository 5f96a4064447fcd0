import { actionSchema, type Action } from "../action";
import { LIMITS } from "../limits";
import { stepSchema, type PlanDefinition, type StepDefinition } from "../plans/plan";
import { shorten } from "../policy/describe-effect";
import {
  PLACEHOLDER,
  RUN_ID,
  TOOLS_STEP,
  type Command,
  type Condition,
  type Functions,
  type Procedure,
  type Step,
} from "./runbook";
import { BadValues, holds, readValues, type Values } from "./values";
import { writeArguments, writeScript, writeToolCheck, type ScriptSetting } from "./write-command";

export type Given = Parameters<typeof readValues>[1];

const shell = (command: string, description: string): Action => ({
  type: "command_execution",
  description,
  parameters: { command },
});

function fill(
  template: string,
  values: Values,
  encode: (value: string, at: number) => string = (value) => value,
): string {
  return template.replace(PLACEHOLDER, (_whole, name: string, at: number) => {
    const value = values.get(name);
    if (value === undefined) throw new BadValues([{ name, message: "is required with these values" }]);
    return encode(value, at);
  });
}

const sentence = (template: string, values: Values): string =>
  shorten(fill(template, values).replace(/\s+/g, " "), LIMITS.sentenceChars - 1);

function toAction(command: Command, about: string, setting: ScriptSetting): Action {
  const { values } = setting;
  const { run, script, type, parameters = {}, description = sentence(about, values) } = command;
  // A script's heading is constant, like the rest of its text.
  const heading = command.description ?? about.replace(PLACEHOLDER, "$$$1");
  if (run) return shell(writeArguments(run.map((word) => fill(word, values))), description);
  if (script !== undefined) return shell(writeScript(heading, script, setting), description);
  const { path, url } = parameters;
  const filled = {
    ...parameters,
    ...(typeof path === "string" && { path: fill(path, values) }),
    // Only a value that opens the URL may say where it leads.
    ...(typeof url === "string" && {
      url: fill(url, values, (value, at) => (at === 0 ? value : encodeURIComponent(value))),
    }),
  };
  const action = actionSchema.safeParse({ type, description, parameters: filled }).data;
  if (!action)
    throw new BadValues([{ name: "", message: `do not make a valid ${type} for “${description}”` }]);
  return action;
}

/** A step that is left out passes on what it needs, so the order of the others stays. */
function needsOf(step: Step, steps: readonly Step[], values: Values): string[] {
  const needed = new Set(step.needs);
  const isLeftOut = (id: string): Step | undefined =>
    steps.find((each) => each.id === id && !holds(each.when, values));
  for (const id of needed) for (const further of isLeftOut(id)?.needs ?? []) needed.add(further);
  return [...needed].filter((id) => !isLeftOut(id));
}

function toStep(step: Step, steps: readonly Step[], setting: ScriptSetting): StepDefinition {
  const { values } = setting;
  const { id, title, why, host, retry } = step;
  const applying = <Item extends { when: Condition }>(items: Item[]): Item[] =>
    items.filter(({ when }) => holds(when, values));
  const about = title ?? id;
  const [check] = applying(step.check);
  if (!check) throw new BadValues([{ name: "", message: `leave step “${id}” with no check` }]);
  const undo = applying(step.undo).map((command) => toAction(command, `Undo: ${about}`, setting));
  return {
    id,
    title: title && sentence(title, values),
    why: why && sentence(why, values),
    needs: needsOf(step, steps, values),
    owns: applying(step.owns).map(({ resource }) => fill(resource, values)),
    actions: applying(step.actions).map((command) => toAction(command, about, setting)),
    check: toAction(check, step.actions.length > 0 ? `Check: ${about}` : about, setting),
    undo: undo.length > 0 ? undo : undefined,
    task: undefined,
    host,
    retry,
  };
}

/** Throws `BadValues`. A fault with no name is in the values as a whole. */
export function makePlan(
  procedure: Procedure,
  { name, functions, given, runId }: { name: string; functions: Functions; given: Given; runId: string },
): PlanDefinition {
  const { values, faults } = readValues(procedure.parameters, given);
  if (faults.length > 0) throw new BadValues(faults);
  values.set(RUN_ID, runId);
  const setting = { functions, values, parameters: [...Object.keys(procedure.parameters), RUN_ID] };
  const steps = procedure.steps
    .filter(({ when }) => holds(when, values))
    .map((step) => toStep(step, procedure.steps, setting));
  if (steps.length === 0) throw new BadValues([{ name: "", message: "leave no step to run" }]);

  const about = { title: sentence(procedure.title ?? name, values), why: procedure.description };
  const tools = procedure.tools.filter(({ when }) => holds(when, values));
  if (tools.length === 0) return { ...about, steps };
  const first = stepSchema.parse({
    id: TOOLS_STEP,
    title: "Check the tools",
    check: shell(writeToolCheck(tools), "Check the tools"),
    // The sandbox does not see all of the host's programs.
    host: steps.some(({ host }) => host) || undefined,
  });
  return {
    ...about,
    steps: [first, ...steps.map((step) => (step.needs.length > 0 ? step : { ...step, needs: [TOOLS_STEP] }))],
  };
}
