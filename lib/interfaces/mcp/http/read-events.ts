import type { IncomingMessage } from "node:http";
import { createParser, type EventSourceMessage } from "eventsource-parser";
import { MCP_LIMITS } from "../../../features/mcp/limits";

export const isEventStream = ({ headers }: IncomingMessage): boolean =>
  /^text\/event-stream/i.test(headers["content-type"] ?? "");

export function eventText({ id, event, data }: EventSourceMessage): string {
  const fields = `${event === undefined ? "" : `event: ${event}\n`}${id === undefined ? "" : `id: ${id}\n`}`;
  return `${fields}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
}

/** Each event as it is complete. A comment or a `retry` comes as text to pass on. Throws if the stream breaks. */
export async function* readEvents(stream: IncomingMessage): AsyncGenerator<EventSourceMessage | string> {
  const found: (EventSourceMessage | string)[] = [];
  const parser = createParser({
    maxBufferSize: MCP_LIMITS.mcpMessageBytes,
    onEvent: (event) => found.push(event),
    onComment: (comment) => found.push(`: ${comment}\n\n`),
    onRetry: (milliseconds) => found.push(`retry: ${milliseconds}\n`),
    onError({ type }) {
      if (type === "max-buffer-size-exceeded")
        throw new Error(`a message is larger than ${MCP_LIMITS.mcpMessageBytes} bytes`);
    },
  });
  for await (const chunk of stream.setEncoding("utf8")) {
    parser.feed(chunk as string);
    yield* found.splice(0);
  }
}
