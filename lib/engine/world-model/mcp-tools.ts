import { z } from "zod";
import { CAPABILITIES, type CapabilityName } from "../effects/capabilities";
import { environmentSchema, type ToolMapping, type ToolMappings } from "../effects/effect";
import { LIMITS } from "../limits";
import { NameSet } from "../policy/matching/name-set";
import { nameSchema, requiredText } from "../text";
import { oneOrMore } from "./schema/parts";

const argumentNames = (what: string): z.ZodType<string[]> =>
  oneOrMore(nameSchema).default([]).describe(`The arguments that hold ${what}.`);

const capabilitySchema = z.enum(
  Object.keys(CAPABILITIES) as CapabilityName[],
  "is not a capability that Remit knows",
);

const isMapping = (entry: ToolMapping): boolean =>
  [
    entry.capabilities,
    entry.reads,
    entry.writes,
    entry.deletes,
    entry.fetches,
    entry.sends_to,
    entry.commands,
    entry.sql,
  ].some(({ length }) => length > 0);

export const mcpToolsSchema = z
  .object({
    tools: oneOrMore(
      requiredText(2 * LIMITS.nameChars + 1)
        .trim()
        .regex(/\//, "must be server/tool, such as billing/refund_* or */echo"),
    ).describe("As server/tool, or globs."),
    blocked: z
      .boolean()
      .default(false)
      .describe("Agents are not shown these tools, and their calls are denied."),
    capabilities: oneOrMore(capabilitySchema).default([]).describe("What each call does."),
    reads: argumentNames("paths that it reads"),
    writes: argumentNames("paths that it writes"),
    deletes: argumentNames("paths that it deletes"),
    fetches: argumentNames("URLs that it reads"),
    sends_to: argumentNames("URLs that it sends to"),
    commands: argumentNames("shell commands that it runs"),
    sql: argumentNames("SQL that it runs"),
    environment: environmentSchema.optional(),
  })
  .refine(
    (entry) => entry.blocked || isMapping(entry),
    "must be blocked, or say what its tools do, as with `capabilities: [mcp.read]`",
  );

export interface McpTools extends ToolMappings {
  /** By any entry, wherever it stands. */
  isBlocked(target: string): boolean;
}

export function compileMcpTools(entries: readonly z.output<typeof mcpToolsSchema>[]): McpTools {
  const mappings = entries.filter(isMapping);
  const named = mappings.map((mapping) => ({ names: new NameSet(mapping.tools), mapping }));
  const blocked = new NameSet(entries.flatMap(({ tools, blocked }) => (blocked ? tools : [])));
  return {
    key: mappings.length > 0 ? JSON.stringify(mappings) : "",
    mappingOf: (target) => named.find(({ names }) => names.matches(target))?.mapping,
    isBlocked: (target) => blocked.matches(target),
  };
}
