import type { Effect, Place } from "../effect";
import { EffectList } from "../effect-list";
import { analyseMcpCall, type MappingSource } from "./analyse-mcp-call";

/** Stand-ins that each mapping takes for what it expects. */
const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/^(?:sql|query|statement)$/, "select 1"],
  [/url$/i, "https://example.com/"],
  [/^(?:command|cmd)$/, "true"],
];

export interface ToolOutline {
  source: MappingSource;
  /** `file.read`, `network.write` or a capability's name. */
  does: string[];
  /** It is given SQL or a command, so that each call may do more. */
  dependsOnArguments: boolean;
}

function nameOf(effect: Effect): string[] {
  if (effect.kind === "capability") return effect.mapped ? [] : [effect.name];
  return effect.kind === "unknown" ? [] : [`${effect.kind}.${effect.access}`];
}

/** What a tool does whatever it is given, found by analysing a call with a stand-in for each argument. */
export function outlineTool(
  tool: { server: string; name: string; argumentNames: readonly string[]; changes: boolean },
  place: Place,
): ToolOutline {
  const { server, name, argumentNames, changes } = tool;
  const standIn = (argument: string): string =>
    STAND_INS.find(([pattern]) => pattern.test(argument))?.[1] ?? "x";
  const given = Object.fromEntries(argumentNames.map((argument) => [argument, standIn(argument)]));
  const effects = new EffectList();
  const parameters = { server, tool: name, arguments: given };
  const source = analyseMcpCall({ type: "mcp_call", parameters, hints: { changes } }, place, effects);
  const mapping = place.tools?.mappingOf(`${server}/${name}`);
  const does = [...new Set(effects.toArray().flatMap(nameOf))];
  const runsText = mapping
    ? mapping.sql.length + mapping.commands.length > 0
    : "command" in given || (does.includes("database.read") && ("sql" in given || "query" in given));
  return {
    source,
    does: runsText ? does.filter((each) => !/^(?:mcp|database)\./.test(each)) : does,
    dependsOnArguments: runsText,
  };
}
