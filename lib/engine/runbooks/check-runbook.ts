// All that is checked of a runbook beyond its form.
import { actionSchema } from "../action";
import { assertOneOwner, graphOf, StepFault } from "../plans/graph";
import { error, type Fault, type Path } from "../world-model/problem";
import { findArgumentFault, findScriptFault, variablesAmong, type Variables } from "./check-script";
import {
  PLACEHOLDER,
  placeholdersIn,
  RUN_ID,
  TOOLS_STEP,
  type Command,
  type Condition,
  type Parameter,
  type Procedure,
  type Runbook,
  type Step,
} from "./runbook";
import { readValue } from "./values";

type Parameters = Record<string, Parameter>;

interface Scope {
  parameters: Parameters;
  variables: Variables;
}

const PARTS = ["actions", "check", "undo"] as const;

const fault = (path: Path, message: string): Fault => error("schema", path, message);

function checkCondition(path: Path, condition: Condition, parameters: Parameters): Fault[] {
  return Object.entries(condition).flatMap(([name, wanted]) => {
    const [at, parameter] = [[...path, "when", name], parameters[name]];
    if (!parameter) return fault(at, `There is no parameter ${name} before this condition.`);
    const never = wanted.find(
      (value) => !/^(?:true|false)$/.test(value) && readValue(parameter, value) !== value,
    );
    return never === undefined ? [] : fault(at, `${name} can never be “${never}”.`);
  });
}

function checkParameters(path: Path, parameters: Parameters): Fault[] {
  const earlier: Parameters = {};
  return Object.entries(parameters).flatMap(([name, parameter]) => {
    const at = [...path, "parameters", name];
    const faults = checkCondition(at, parameter.when, earlier);
    earlier[name] = parameter;
    if (name === RUN_ID)
      faults.push(fault(at, `${RUN_ID} is set by Remit, so no parameter can have that name.`));
    if ((parameter.type === "choice") !== parameter.choices.length > 0)
      faults.push(fault(at, `${name} must have both the type choice and choices, or neither.`));
    if (parameter.type !== "integer" && (parameter.min ?? parameter.max) !== undefined)
      faults.push(fault(at, `${name} has min or max, which only an integer may.`));
    for (const value of [parameter.default ?? [], parameter.choices].flat()) {
      const reading = readValue(parameter, value);
      if (typeof reading !== "string") faults.push(fault(at, `“${value}”, as ${name}, ${reading.fault}.`));
    }
    return faults;
  });
}

function checkTemplate(path: Path, text: string, { parameters }: Scope): Fault[] {
  return placeholdersIn(text)
    .filter((name) => name !== RUN_ID && !Object.hasOwn(parameters, name))
    .map((name) => fault(path, `There is no parameter ${name}.`));
}

function checkScript(path: Path, script: string, { parameters, variables }: Scope): Fault[] {
  const pasted = [...script.matchAll(PLACEHOLDER)].find(
    ([, name = ""]) => name === RUN_ID || name in parameters,
  );
  const found = pasted
    ? {
        message: `puts a parameter into a script's text. Write "$${pasted[1]}", and Remit passes it as an argument`,
        offset: pasted.index,
      }
    : findScriptFault(script, variables);
  return found ? [{ ...fault([...path, "script"], `This ${found.message}.`), offset: found.offset }] : [];
}

function checkArguments(path: Path, run: readonly string[], scope: Scope): Fault[] {
  const argv = run.map((text) => {
    const [first] = placeholdersIn(text);
    const isPath = text.startsWith("{{") && scope.parameters[first ?? ""]?.type === "path";
    return { text, isConstant: first === undefined, isPath };
  });
  const message = findArgumentFault(argv, scope.variables);
  return [
    ...run.flatMap((text, index) => checkTemplate([...path, index], text, scope)),
    ...(message ? [fault(path, `This ${message}.`)] : []),
  ];
}

function checkAction(path: Path, { type, parameters = {} }: Command, scope: Scope): Fault[] {
  const { path: file, url, ...others } = parameters;
  if (placeholdersIn(JSON.stringify(others)).length > 0)
    return [fault(path, "Only the path or the url of such an action may hold a parameter.")];
  const target = [file, url].filter((each) => typeof each === "string").join();
  const example = placeholdersIn(target).length > 0 ? { url: "http://localhost/" } : {};
  const [issue] =
    actionSchema.safeParse({ type, parameters: { ...parameters, ...example } }).error?.issues ?? [];
  return issue
    ? [fault(path, `${issue.path.join(".")}: ${issue.message}.`)]
    : checkTemplate(path, target, scope);
}

function checkCommand(path: Path, command: Command, scope: Scope): Fault[] {
  const faults = checkCondition(path, command.when, scope.parameters);
  if (command.script !== undefined) return [...faults, ...checkScript(path, command.script, scope)];
  if (command.run) return [...faults, ...checkArguments([...path, "run"], command.run, scope)];
  return [...faults, ...checkAction(path, command, scope)];
}

function checkStep(path: Path, step: Step, scope: Scope, fixes: Runbook["fixes"]): Fault[] {
  const { id, title = "", why = "", when, owns, check, proposes } = step;
  const flaws = [
    id === TOOLS_STEP && "has the id of the step in which Remit checks the tools",
    check.length === 0 && "has no check. A step that only reports has its command as its check",
    check.slice(0, -1).some((each) => Object.keys(each.when).length === 0) &&
      "has a check that can never be reached: only the first whose condition holds is run",
    ...proposes.map(
      (name) => !Object.hasOwn(fixes, name) && `proposes “${name}”, which is not a fix that it can`,
    ),
  ];
  return [
    ...flaws.flatMap((flaw) => (flaw ? fault(path, `Step “${id}” ${flaw}.`) : [])),
    ...checkCondition(path, when, scope.parameters),
    ...checkTemplate(path, `${title} ${why}`, scope),
    ...owns.flatMap((owned, index) => [
      ...checkTemplate([...path, "owns", index], owned.resource, scope),
      ...checkCondition([...path, "owns", index], owned.when, scope.parameters),
    ]),
    ...PARTS.flatMap((part) =>
      step[part].flatMap((command, index) => checkCommand([...path, part, index], command, scope)),
    ),
  ];
}

/** What steps own under a condition, or through different parameters, is compared once there are values. */
function checkGraph(path: Path, steps: readonly Step[]): Fault[] {
  const always = ({ when }: { when: Condition }): boolean => Object.keys(when).length === 0;
  const owners = steps.map((step) => ({
    ...step,
    owns: always(step) ? step.owns.filter(always).map(({ resource }) => resource) : [],
  }));
  try {
    assertOneOwner(owners, graphOf(steps), "/");
    return [];
  } catch (thrown) {
    if (!(thrown instanceof StepFault)) throw thrown;
    return [
      fault([...path, "steps", thrown.position], `Step “${steps[thrown.position]?.id}” ${thrown.message}.`),
    ];
  }
}

function checkProcedure(path: Path, procedure: Procedure, { functions, fixes }: Runbook): Fault[] {
  const { title = "", parameters, tools, steps } = procedure;
  const forms = Object.entries(functions).flatMap(([name, each]) =>
    each.map((form, index) => ({ ...form, path: ["functions", name, index] })),
  );
  const commands = steps.flatMap((step) => PARTS.flatMap((part) => step[part]));
  const scripts = [...forms, ...commands].flatMap(({ script }) => script ?? []);
  const scope = { parameters, variables: variablesAmong(scripts, parameters) };
  const isFix = path.length > 0;
  return [
    ...checkParameters(path, parameters),
    ...checkTemplate([...path, "title"], title, scope),
    ...tools.flatMap(({ when }, index) => checkCondition([...path, "tools", index], when, parameters)),
    ...forms.flatMap((form) => [
      ...(isFix ? [] : checkCondition(form.path, form.when, parameters)),
      ...checkScript(form.path, form.script, scope),
    ]),
    ...steps.flatMap((step, index) => checkStep([...path, "steps", index], step, scope, isFix ? {} : fixes)),
    ...checkGraph(path, steps),
  ];
}

export function checkRunbook(runbook: Runbook): Fault[] {
  return [
    ...checkProcedure([], runbook, runbook),
    ...Object.entries(runbook.fixes).flatMap(([name, fix]) => checkProcedure(["fixes", name], fix, runbook)),
  ];
}
