import type { BadgeLook } from "@/components/ui/badge";
import { CAPABILITIES, isCapabilityName } from "@/lib/engine/effects/capabilities";
import type { McpToolView } from "@/lib/features/mcp/read-servers";

const REACHES = new Map([
  ["file.read", "read files"],
  ["file.write", "write files"],
  ["file.delete", "delete files"],
  ["network.read", "read from hosts"],
  ["network.write", "send to hosts"],
]);

const SOURCES: Record<McpToolView["source"], string> = {
  world_model: "as the world model maps it",
  files: "as a known file tool",
  git: "as a known git tool",
  forge: "as a known forge tool",
  database: "as a known database tool",
  everything: "as a tool of the reference server",
  name: "going by its name, since it has no mapping",
};

/** What holds for all of a tool's calls. Each is still judged under its own intent. */
export function policyOf({ blocked, change, does, dependsOnArguments }: McpToolView): BadgeLook {
  if (blocked) return { label: "Blocked", tone: "bad" };
  if (change) return { label: "Held", tone: "warn" };
  if (does.some((name) => isCapabilityName(name) && CAPABILITIES[name].risk !== "low"))
    return { label: "Needs permission", tone: "accent" };
  return dependsOnArguments || does.some((name) => REACHES.has(name))
    ? { label: "By its arguments" }
    : { label: "Routine", tone: "good" };
}

export function describeTool({ blocked, does, dependsOnArguments, source }: McpToolView): string {
  if (blocked) return "The world model hides it from agents, and denies its calls.";
  const telling = does.length > 1 ? does.filter((name) => name !== "mcp.read") : does;
  const phrases = [
    ...telling.map((name) =>
      isCapabilityName(name) ? CAPABILITIES[name].phrase : (REACHES.get(name) ?? name),
    ),
    ...(dependsOnArguments ? ["run the SQL or command that it is given"] : []),
  ];
  const all = new Intl.ListFormat("en-GB").format(phrases) || "do what its arguments say";
  return `Taken to ${all}, ${SOURCES[source]}.`;
}
