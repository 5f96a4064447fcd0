import { posix } from "node:path";
import { RUNBOOK_LIMITS } from "./limits";
import type { Condition, Parameter } from "./runbook";

/** By parameter, in the form in which commands get them. One that has no value is absent. */
export type Values = ReadonlyMap<string, string>;

export interface ValueFault {
  name: string;
  /** Completes a sentence that opens with the name. It never repeats the value. */
  message: string;
}

export class BadValues extends Error {
  constructor(readonly faults: ValueFault[]) {
    super(faults.map(({ name, message }) => `${name} ${message}.`).join(" "));
  }
}

type Reading = string | { fault: string };

const matching = (text: string, pattern: RegExp, fault: string): Reading =>
  pattern.test(text) ? text : { fault };

function wholeNumber(text: string, min: number, max: number): Reading {
  const fits = /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
  return fits ? String(Number(text)) : { fault: `must be a whole number from ${min} to ${max}` };
}

const READERS: Record<Parameter["type"], (text: string, parameter: Parameter) => Reading> = {
  string: (text) => text,
  name: (text) =>
    matching(
      text,
      /^\w[\w.@:+~-]{0,199}$/,
      "must be a name: letters and digits, and then also . _ - @ : + ~",
    ),
  path(text) {
    if (/\p{Cc}/u.test(text)) return { fault: "must not contain a line break or other control character" };
    return text.startsWith("/")
      ? posix.resolve(text)
      : { fault: "must be an absolute path, starting with /" };
  },
  integer: (text, { min = 0, max = Number.MAX_SAFE_INTEGER }) => wholeNumber(text, min, max),
  port: (text) => wholeNumber(text, 1, 65_535),
  host: (text) => matching(text, /^[\w:][\w.:-]{0,252}$/, "must be a host's name or address, and no URL"),
  url: (text) =>
    /^https?:\/\/\S+$/i.test(text) && URL.canParse(text)
      ? new URL(text).href
      : { fault: "must be a URL that starts with http:// or https://" },
  choice: (text, { choices }) =>
    choices.includes(text) ? text : { fault: `must be one of ${choices.join(", ")}` },
  boolean(text) {
    if (/^(?:true|yes|on)$/i.test(text)) return "true";
    return /^(?:false|no|off)$/i.test(text) ? "false" : { fault: "must be true or false" };
  },
};

export function readValue(parameter: Parameter, given: string): Reading {
  const text = parameter.type === "string" ? given : given.trim();
  if (text.length > RUNBOOK_LIMITS.parameterChars)
    return { fault: `must be at most ${RUNBOOK_LIMITS.parameterChars} characters` };
  if (text.includes("\0") || !text.isWellFormed()) return { fault: "must be text, with no NUL character" };
  const reading = READERS[parameter.type](text, parameter);
  return typeof reading === "string" && reading.startsWith("-")
    ? { fault: "must not start with -, which a program would take for an option" }
    : reading;
}

export function holds(condition: Condition, values: Values): boolean {
  return Object.entries(condition).every(([name, wanted]) => {
    const value = values.get(name) ?? "false";
    return wanted.includes(value) || (value !== "false" && wanted.includes("true"));
  });
}

export function describeCondition(condition: Condition): string {
  const inWords = (wanted: string): string => ({ true: "set", false: "not set" })[wanted] ?? wanted;
  return Object.entries(condition)
    .map(([name, wanted]) => `${name} is ${wanted.map(inWords).join(" or ")}`)
    .join(" and ");
}

/** Empty text is no value. A value for a parameter that does not apply is a fault, since it would be ignored. */
export function readValues(
  parameters: Record<string, Parameter>,
  given: Record<string, string | number | boolean | null>,
): { values: Map<string, string>; faults: ValueFault[] } {
  const values = new Map<string, string>();
  const known = Object.keys(parameters);
  const message = `is not a parameter. ${known.length > 0 ? `There are: ${known.join(", ")}` : "There are none"}`;
  const faults = Object.keys(given).flatMap((name) => (known.includes(name) ? [] : { name, message }));
  for (const [name, parameter] of Object.entries(parameters)) {
    const typed = String(given[name] ?? "") || undefined;
    const condition = describeCondition(parameter.when);
    if (!holds(parameter.when, values)) {
      const followsFault = faults.some((fault) => fault.name in parameter.when);
      if (typed && !followsFault) faults.push({ name, message: `applies only when ${condition}` });
      continue;
    }
    const text = typed ?? parameter.default ?? (parameter.type === "boolean" ? "false" : undefined);
    const reading = text === undefined ? undefined : readValue(parameter, text);
    if (typeof reading === "string") values.set(name, reading);
    else if (reading) faults.push({ name, message: reading.fault });
    else if (!parameter.optional)
      faults.push({ name, message: `is required${condition && ` when ${condition}`}` });
  }
  return { values, faults };
}
