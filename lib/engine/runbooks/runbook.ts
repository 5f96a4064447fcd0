import { z } from "zod";
import { LIMITS } from "../limits";
import { stepIdSchema } from "../plans/plan";
import { boundedText, pathSchema, requiredText, sentenceSchema } from "../text";
import { RUNBOOK_LIMITS } from "./limits";

const { runbookChars, runbookItems, runbookNameChars, parameterChars } = RUNBOOK_LIMITS;
const TOO_MANY = `must have at most ${runbookItems} items`;

export const runbookNameSchema = boundedText(runbookNameChars).regex(
  /^[a-z][a-z\d-]*$/,
  "must be lower-case letters, digits and hyphens, starting with a letter",
);

/** Lower case, so that none is one of the shell's own, such as PATH. */
const variableName = boundedText(runbookNameChars)
  .regex(/^[a-z][a-z\d_]*$/, "must be lower-case letters, digits and _, starting with a letter")
  .refine((name) => !(name in Object.prototype), "is a name that cannot be used");

/** One item needs no brackets. */
function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value): unknown[] => [value ?? []].flat(), z.array(item).max(runbookItems, TOO_MANY));
}

function named<Item extends z.ZodType>(
  name: z.ZodType<string>,
  item: Item,
): z.ZodType<Record<string, z.output<Item>>> {
  return z.record(name, item).refine((items) => Object.keys(items).length <= runbookItems, TOO_MANY);
}

/** Text stands for a mapping with that one key. */
function shortFor<Item extends z.ZodType>(key: string, item: Item): z.ZodType<z.output<Item>> {
  return z.preprocess((value) => (typeof value === "string" ? { [key]: value } : value), item);
}

export const valueSchema = z.union([boundedText(parameterChars), z.number(), z.boolean()], {
  error: "must be text, a number, true or false",
});
const word = valueSchema.transform(String);

/** Each parameter must have one of its values. `true` stands for any value but false, and `false` for that or none. */
const when = named(variableName, list(word)).default({});
export type Condition = z.output<typeof when>;

export const PARAMETER_TYPES = [
  "string",
  "name",
  "path",
  "integer",
  "port",
  "host",
  "url",
  "choice",
  "boolean",
] as const;

const parameterSchema = z.strictObject({
  type: z.enum(PARAMETER_TYPES).default("string"),
  description: sentenceSchema.optional(),
  default: word.optional(),
  optional: z.boolean().default(false),
  choices: list(word).default([]),
  min: z.int().min(0).optional(),
  max: z.int().min(0).optional(),
  when,
});
export type Parameter = z.output<typeof parameterSchema>;

const toolSchema = z.strictObject({
  name: boundedText(runbookNameChars).regex(/^\w[\w.+-]*$/, "must be a program's name"),
  /** The oldest that will do. */
  version: z
    .string({ error: 'must be in quotes, such as "1.30", or YAML reads it as a number' })
    .regex(/^\d{1,9}(?:\.\d{1,9}){0,5}$/, 'must be the oldest version that will do, such as "1.30"')
    .optional(),
  /** What makes it print its version. */
  flag: boundedText(runbookNameChars)
    .regex(/^[\w-]+$/, "must be one word, such as -V")
    .default("--version"),
  when,
});
export type Tool = z.output<typeof toolSchema>;

const script = requiredText(runbookChars);

const commandSchema = z
  .strictObject({
    when,
    description: sentenceSchema.optional(),
    run: z
      .array(word, { error: "must be a list: the program, and then each argument" })
      .min(1, "must name a program")
      .max(runbookItems, TOO_MANY)
      .optional(),
    script: script.optional(),
    /** With `parameters`, an action as in a plan. */
    type: z.enum(["file_read", "file_write", "file_delete", "api_call"]).optional(),
    parameters: z.record(z.string(), z.unknown()).optional(),
  })
  .refine(
    (command) =>
      [command.run, command.script, command.type ?? command.parameters].filter(Boolean).length === 1,
    "must have exactly one of run, script and type",
  );
export type Command = z.output<typeof commandSchema>;

const commands = list(shortFor("script", commandSchema)).default([]);

const stepSchema = z.strictObject({
  id: stepIdSchema,
  title: sentenceSchema.optional(),
  why: boundedText(LIMITS.reasonChars).trim().optional(),
  when,
  needs: list(stepIdSchema).default([]),
  owns: list(shortFor("resource", z.strictObject({ resource: pathSchema, when }))).default([]),
  host: z.boolean().optional(),
  retry: z.boolean().optional(),
  actions: commands,
  /** The first whose condition holds. */
  check: commands,
  undo: commands,
  /** The fixes that its output may ask for. */
  proposes: list(runbookNameSchema).default([]),
});
export type Step = z.output<typeof stepSchema>;

const needs = {
  parameters: named(variableName, parameterSchema).default({}),
  tools: list(shortFor("name", toolSchema)).default([]),
};

const procedureSchema = z.strictObject({
  ...needs,
  title: sentenceSchema.optional(),
  description: requiredText(LIMITS.reasonChars).trim(),
  steps: z.array(stepSchema).min(1, "must have a step").max(runbookItems, TOO_MANY),
});
/** What becomes one plan: a runbook, or one of its fixes. */
export type Procedure = z.output<typeof procedureSchema>;

/** Shell functions for its scripts. Of each one's forms, the first whose condition holds is used. */
const functions = named(variableName, list(shortFor("script", z.strictObject({ script, when })))).default({});
export type Functions = z.output<typeof functions>;

/** What several runbooks have in common. */
export const partSchema = z.strictObject({ ...needs, functions });

export const runbookSchema = procedureSchema.extend({
  name: runbookNameSchema.refine((name) => name !== "new", "must not be “new”, which is a page of the panel"),
  include: list(shortFor("name", z.strictObject({ name: runbookNameSchema, when }))).default([]),
  functions,
  fixes: named(runbookNameSchema, procedureSchema).default({}),
});
export type Runbook = z.output<typeof runbookSchema>;

/** A value that every run has, and no two runs share. */
export const RUN_ID = "run_id";
/** The step that Remit puts first. */
export const TOOLS_STEP = "tools";

export const PLACEHOLDER = /\{\{\s*([A-Za-z]\w*)\s*\}\}/g;

export const placeholdersIn = (text: string): string[] =>
  [...text.matchAll(PLACEHOLDER)].map(([, name = ""]) => name);
