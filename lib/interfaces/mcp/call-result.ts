import { resultDigestOf } from "../../features/loops/result-digest";
import { MCP_LIMITS } from "../../features/mcp/limits";
import { MARGIN_CHARS } from "../../platform/redaction/margin";
import { CODES, errorText, membersOf, responseText, type Members, type Sent } from "./messages";

export interface Outcome {
  ok: boolean;
  output?: string;
  digest?: string;
}

/** One more than is searched, so that Remit can tell that it was cut. */
const SENT_CHARS = MCP_LIMITS.keptResultChars + MARGIN_CHARS + 1;

function textOf(block: unknown): string {
  const { type, text = membersOf(membersOf(block).resource).text } = membersOf(block);
  return typeof text === "string" ? text.slice(0, SENT_CHARS) : `[${String(type)}]`;
}

/** Of a response, or of a finished task, which has the same two members. */
export function outcomeOf({ result, error }: Members): Outcome {
  const { content, isError } = membersOf(result);
  const texts = Array.isArray(content) ? content.slice(0, MCP_LIMITS.keptResultChars).map(textOf) : [];
  const { message } = membersOf(error);
  return {
    ok: error === undefined && isError !== true,
    output: (typeof message === "string" ? message : texts.join("\n")).slice(0, SENT_CHARS),
    digest: resultDigestOf([result, error]),
  };
}

export function withNotice(result: Members, text: string): Members {
  const content: unknown[] = Array.isArray(result.content) ? result.content : [];
  return { ...result, content: [...content, { type: "text", text }] };
}

/** A tool error, which the model reads. A client that asked for a task would not take one. */
export function refusalText({ rawId, message }: Sent, text: string): string {
  const { task, _meta } = membersOf(message.params);
  if (task !== undefined) return errorText(rawId, CODES.denied, text);
  const isNewEra = "io.modelcontextprotocol/protocolVersion" in membersOf(_meta);
  const result = withNotice({ isError: true, ...(isNewEra && { resultType: "complete" }) }, text);
  return responseText(rawId, { result });
}
