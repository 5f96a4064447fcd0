import { z } from "zod";
import { PARAMETER_TYPES } from "../../engine/runbooks/runbook";
import { identifierSchema } from "../../engine/text";
import { problemSchema } from "../../engine/world-model/problem";
import type { Db } from "../../platform/database/client";
import { notFound } from "../../platform/errors";
import { pacer } from "../../platform/pace";
import { lookUpNames } from "../identity/names";
import { limitSchema, pageOf, toPage } from "../use-case/paging";
import { query } from "../use-case/use-case";
import { findStored, listStored, type StoredRunbook } from "./runbook-store";
import { load } from "./shipped";

const optionalText = z.string().optional();
const when = z.record(z.string(), z.array(z.string()));

const runbookSummarySchema = z.object({
  /** Its name. */
  id: z.string(),
  name: z.string(),
  description: z.string(),
  shipped: z.boolean(),
  /** Some step of it, under some values, runs outside the sandbox. */
  host: z.boolean(),
  /** Absent when it has problems, which a later version of Remit may find in one that was stored. */
  hash: optionalText,
  problems: z.array(problemSchema),
  updatedAt: optionalText,
});
export type RunbookSummary = z.infer<typeof runbookSummarySchema>;

export const runbookViewSchema = runbookSummarySchema.extend({
  authorName: optionalText,
  yaml: z.string(),
  /** In the order in which their conditions are read. */
  parameters: z.array(
    z.object({
      name: z.string(),
      type: z.enum(PARAMETER_TYPES),
      description: optionalText,
      default: optionalText,
      optional: z.boolean(),
      choices: z.array(z.string()),
      min: z.number().optional(),
      max: z.number().optional(),
      when,
    }),
  ),
  tools: z.array(z.object({ name: z.string(), version: optionalText, when })),
  fixes: z.array(z.object({ name: z.string(), description: z.string() })),
});
export type RunbookView = z.infer<typeof runbookViewSchema>;

function toSummary({ name, yaml, updatedAt }: StoredRunbook): RunbookSummary {
  const { loaded, problems } = load(yaml);
  return {
    id: name,
    name,
    description: loaded?.runbook.description ?? "It is no longer valid, and cannot be run.",
    shipped: updatedAt === undefined,
    host: loaded?.runbook.steps.some(({ host }) => host) ?? false,
    hash: loaded?.hash,
    problems,
    updatedAt: updatedAt?.toISOString(),
  };
}

export async function viewRunbook(db: Db, name: string): Promise<RunbookView> {
  const stored = await findStored(db, name);
  if (!stored) throw notFound("runbook");
  const { yaml, authorId } = stored;
  const { parameters = {}, tools = [], fixes = {} } = load(yaml).loaded?.runbook ?? {};
  return {
    ...toSummary(stored),
    authorName: authorId && (await lookUpNames(db, [authorId]))(authorId),
    yaml,
    parameters: Object.entries(parameters).map(([key, parameter]) => ({ name: key, ...parameter })),
    tools: tools.map((tool) => ({ name: tool.name, version: tool.version, when: tool.when })),
    fixes: Object.entries(fixes).map(([key, { description }]) => ({ name: key, description })),
  };
}

export const listRunbooks = query({
  permission: "runbook:read",
  input: z.object({ limit: limitSchema, cursor: identifierSchema.default("") }),
  output: pageOf(runbookSummarySchema),
  async read({ services: { db }, input: { limit, cursor } }) {
    const later = (await listStored(db)).filter(({ name }) => name > cursor);
    return toPage(
      later.slice(0, limit + 1),
      limit,
      ({ name }) => name,
      async (shown) => {
        const [pace, summaries]: [ReturnType<typeof pacer>, RunbookSummary[]] = [pacer(), []];
        for (const stored of shown) {
          summaries.push(toSummary(stored));
          await pace();
        }
        return summaries;
      },
    );
  },
});

export const getRunbook = query({
  permission: "runbook:read",
  input: z.object({ name: identifierSchema }),
  output: runbookViewSchema,
  read: ({ services, input }) => viewRunbook(services.db, input.name),
});
