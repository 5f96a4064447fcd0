import type { ActionOf } from "../../action";
import type { Place } from "../effect";
import type { EffectList } from "../effect-list";
import { analyseByName } from "./by-name";
import { databaseTools } from "./database";
import { everythingTools } from "./everything";
import { filesystemTools } from "./filesystem";
import { forgeTools } from "./forge";
import { gitTools } from "./git";
import { analyseMapped } from "./mapped";
import { ToolCall, type ToolFamily } from "./tool-call";

const FAMILIES = Object.entries({
  files: filesystemTools,
  git: gitTools,
  forge: forgeTools,
  database: databaseTools,
  everything: everythingTools,
} satisfies Record<string, ToolFamily>);

export const MAPPING_SOURCES = [
  "world_model",
  "files",
  "git",
  "forge",
  "database",
  "everything",
  "name",
] as const;
export type MappingSource = (typeof MAPPING_SOURCES)[number];

/** The world model's mapping comes first, then a built-in one. Without either, there is only the tool's name to go by. */
export function analyseMcpCall(
  action: ActionOf<"mcp_call">,
  place: Place,
  effects: EffectList,
): MappingSource {
  const call = new ToolCall(action, place, effects);
  const mapping = place.tools?.mappingOf(call.target);
  if (mapping) {
    analyseMapped(call, mapping);
    return "world_model";
  }
  const [family] = FAMILIES.find(([, analyse]) => analyse(call)) ?? [];
  if (!family) analyseByName(call);
  return (family as MappingSource | undefined) ?? "name";
}
