import { z } from "zod";
import { loopSchema } from "../../../engine/loops/find-loop";
import { describeLoopOf } from "../../../engine/policy/rules/loops";
import { counted, event, quote, type Sentences } from "./event-shape";

const id = z.string();
const text = z.string();
const ofTool = event({ agentId: id, toolId: id }, { server: text, tool: text });

export const TOOL_EVENTS = {
  /** At the call that first shows the loop. Later ones carry it in their verdicts. */
  "action.looped": event(
    { actionId: id, ...loopSchema.shape },
    { action: z.object({ type: text, parameters: z.record(z.string(), z.unknown()) }) },
  ),
  /** A tool's id is a hash of its definition. */
  "mcp.tools_seen": event({ agentId: id, toolIds: z.array(id) }, { server: text, tools: z.array(text) }),
  "mcp.tool_changed": ofTool,
  "mcp.tool_accepted": ofTool,
  /** The rest of its URL is never recorded, nor are its headers. */
  "mcp.upstream_added": event({}, { name: text, origin: text }),
  "mcp.upstream_removed": event({}, { name: text }),
} as const;

export const TOOL_SENTENCES: Sentences<typeof TOOL_EVENTS> = {
  "action.looped": ({ facts, content }) => describeLoopOf(facts, content.action),
  "mcp.tools_seen": ({ content: { server, tools } }, actor) =>
    `${actor} was offered ${counted(tools.length, "new tool")} by the MCP server ${quote(server)}, accepted as first seen.`,
  "mcp.tool_changed": ({ content: { server, tool } }, actor) =>
    `${actor} was offered a changed ${quote(`${server}/${tool}`)}, whose calls are now held.`,
  "mcp.tool_accepted": ({ content: { server, tool } }, actor) =>
    `${actor} accepted the change to ${quote(`${server}/${tool}`)}.`,
  "mcp.upstream_added": ({ content: { name, origin } }, actor) =>
    `${actor} registered the MCP server ${quote(name)} at ${origin}.`,
  "mcp.upstream_removed": ({ content: { name } }, actor) => `${actor} removed the MCP server ${quote(name)}.`,
};
