import { acceptTool } from "./accept-tool";
import { proposeToolCall } from "./propose-tool-call";
import { getMcpServer, listMcpCalls, listMcpServers } from "./read-servers";
import { reportToolResult } from "./report-tool-result";
import { screenTools } from "./screen-tools";
import { addUpstream, listUpstreams, removeUpstream } from "./upstreams";

export const MCP_USE_CASES = {
  screenTools,
  proposeToolCall,
  reportToolResult,
  listMcpServers,
  getMcpServer,
  listMcpCalls,
  acceptTool,
  addUpstream,
  listUpstreams,
  removeUpstream,
} as const;
