import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from "node:http";
import { MCP_LIMITS } from "../../../features/mcp/limits";
import { codeOf, messageOf } from "../../../platform/errors";
import { readBytes } from "../../http/read-bytes";
import { passedHeaders, sendUpstream } from "../../http/upstream";
import { refusalText } from "../call-result";
import type { Firewall } from "../firewall";
import {
  CODES,
  errorText,
  keyOf,
  readServerMessage,
  responseText,
  type Message,
  type Sent,
} from "../messages";
import { eventText, isEventStream, readEvents } from "./read-events";
import { Reply } from "./reply";

export interface Destination {
  name: string;
  url: URL;
  headers: OutgoingHttpHeaders;
}

/** Completes "The MCP server NAME …". */
class UpstreamFault extends Error {}

const NOT_JSON_RPC = "answered with something that is not JSON-RPC";

const isSuccess = ({ statusCode = 0 }: IncomingMessage): boolean => statusCode >= 200 && statusCode < 300;

/** One HTTP request of a client, from the firewall's ruling to the last byte of its answer. */
export class Exchange {
  private readonly reply: Reply;
  /** How the server turned down the firewall's own request, as it would have the client's. */
  private refusal: { answer: IncomingMessage; body: Buffer } | undefined;

  constructor(
    private readonly firewall: Firewall,
    private readonly destination: Destination,
    private readonly request: IncomingMessage,
    private readonly response: ServerResponse,
    private readonly posted?: { sent: Sent; body: Buffer },
  ) {
    this.reply = new Reply(response);
  }

  async run(): Promise<void> {
    const sent = this.posted?.sent;
    if (sent?.message.method !== "tools/call") {
      if (sent) this.firewall.noteSent(sent);
    } else if (!(await this.mayForward(sent))) return;

    try {
      const answer = await this.send(
        this.request.method ?? "GET",
        this.destination.headers,
        this.posted?.body,
      );
      await (isSuccess(answer) && isEventStream(answer) ? this.relayStream(answer) : this.relayWhole(answer));
    } catch (error) {
      this.fail(this.describe(error));
    }
  }

  private async mayForward(sent: Sent): Promise<boolean> {
    const { reply, response } = this;
    const gone = new AbortController();
    const leave = (): void => gone.abort();
    if (response.destroyed) leave();
    response.once("close", leave);
    const ruling = await this.firewall.ruleOnCall(sent, {
      gone: gone.signal,
      askServer: (request, signal) =>
        this.askServer(request, signal).catch((error: unknown) => {
          throw new Error(this.describe(error));
        }),
      notify: this.request.headers.accept?.includes("text/event-stream")
        ? (text) => reply.notify(text)
        : undefined,
    });
    response.off("close", leave);
    if (ruling === "forward") return true;
    if (sent.rawId === undefined)
      reply.end(errorText(undefined, CODES.invalidRequest, "A tools/call must have an id."), 400);
    else if (ruling === "drop" && !this.request.headers["mcp-session-id"])
      // Without sessions, the cancellation may have come from another client that uses the same id.
      reply.end(
        refusalText(sent, "This call was cancelled before Remit forwarded it. Call it again if you need it."),
      );
    else if (ruling === "drop") {
      reply.startStream();
      reply.end();
    } else if (this.refusal && !reply.isStreaming) {
      const { answer, body } = this.refusal;
      const error = readServerMessage(body.toString())?.error;
      reply.end(
        error ? responseText(sent.rawId, { error }) : body,
        answer.statusCode,
        passedHeaders(answer.headers),
      );
    } else reply.end(ruling.answer);
    return false;
  }

  private async send(
    method: string,
    headers: OutgoingHttpHeaders,
    body?: Buffer,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    const answer = await sendUpstream(this.destination.url, {
      method,
      headers,
      body,
      signal,
      onBehalfOf: this.response,
    }).catch((error: unknown) => {
      throw new UpstreamFault(`cannot be reached (${codeOf(error) ?? messageOf(error)})`);
    });
    // The client would follow it round the firewall, with its key.
    if (!String(answer.statusCode).startsWith("3")) return answer;
    answer.destroy();
    throw new UpstreamFault("answered with a redirect; register the address that it leads to");
  }

  private async askServer(request: Message, signal: AbortSignal): Promise<Message> {
    const own = Object.entries(this.destination.headers).filter(
      ([name]) => !/^mcp-(?:name|param-)/.test(name),
    );
    const headers = Object.fromEntries(
      own.map(([name, value]) => [name, name === "mcp-method" ? request.method : value]),
    );
    const answer = await this.send("POST", headers, Buffer.from(JSON.stringify(request)), signal);
    if (isSuccess(answer) && isEventStream(answer)) {
      for await (const event of readEvents(answer)) {
        const message = typeof event === "string" ? undefined : readServerMessage(event.data);
        if (message?.id === request.id && message?.method === undefined) return message as Message;
      }
      throw new UpstreamFault("closed its stream without listing its tools");
    }
    const body = await readBytes(answer, MCP_LIMITS.mcpMessageBytes);
    const message = readServerMessage(body.toString());
    const hasNoTools = (message?.error as { code?: unknown } | undefined)?.code === CODES.noMethod;
    if (!isSuccess(answer) && !hasNoTools) this.refusal = { answer, body };
    if (message) return message;
    throw new UpstreamFault(isSuccess(answer) ? NOT_JSON_RPC : `answered ${answer.statusCode}`);
  }

  /** The id of the client's request, for as long as that lacks its answer. */
  private get awaited(): string | undefined {
    const sent = this.posted?.sent;
    const key = keyOf(sent?.message.id);
    return sent?.rawId !== undefined && this.firewall.open.has(key) ? key : undefined;
  }

  private async relayWhole(answer: IncomingMessage): Promise<void> {
    const { statusCode } = answer;
    const body = await readBytes(answer, MCP_LIMITS.mcpMessageBytes);
    const message = readServerMessage(body.toString());
    const headers = passedHeaders(answer.headers);
    const { awaited } = this;
    const isAnswer =
      message && message.method === undefined && ("error" in message || keyOf(message.id) === awaited);
    if (awaited && !isAnswer && (this.reply.isStreaming || (isSuccess(answer) && statusCode !== 202)))
      throw new UpstreamFault(isSuccess(answer) ? NOT_JSON_RPC : `answered ${statusCode}`);
    const instead = message && (await this.firewall.screenAnswer(message));
    // An error without an id ends the request too, but a client that reads a stream needs the id.
    const error =
      awaited &&
      statusCode !== 202 &&
      this.firewall.abandon(awaited, this.describe(new UpstreamFault(`answered ${statusCode}`)));
    this.reply.end(instead ?? ((this.reply.isStreaming && error) || body), statusCode, headers);
  }

  private async relayStream(answer: IncomingMessage): Promise<void> {
    const { reply } = this;
    let isResumable = false;
    reply.startStream(passedHeaders(answer.headers));
    for await (const event of readEvents(answer)) {
      if (typeof event === "string") {
        await reply.write(event);
        continue;
      }
      isResumable ||= Boolean(event.id);
      const message = readServerMessage(event.data);
      if (!message && event.data.trim() !== "" && (event.event ?? "message") === "message") {
        if (this.awaited) throw new UpstreamFault(NOT_JSON_RPC);
        continue;
      }
      const instead = message && (await this.firewall.screenAnswer(message));
      await reply.write(eventText({ ...event, data: instead ?? event.data }));
    }
    // A server may close a stream on purpose, for the client to fetch the rest by its last event's id.
    if (this.awaited && !isResumable) throw new UpstreamFault("closed its stream without an answer");
    reply.end();
  }

  private describe(error: unknown): string {
    const tooLarge = codeOf(error) === "too_large";
    const how =
      error instanceof UpstreamFault
        ? error.message
        : tooLarge
          ? `answered with more than ${MCP_LIMITS.mcpMessageBytes} bytes`
          : `broke off its answer (${codeOf(error) === "malformed_json" ? "ECONNRESET" : (codeOf(error) ?? messageOf(error))})`;
    return `The MCP server ${this.destination.name} ${how}.`;
  }

  private fail(cause: string): void {
    const { awaited, reply, response } = this;
    const error =
      awaited &&
      this.firewall.abandon(awaited, response.destroyed ? "The client left before the answer came." : cause);
    if (error) reply.end(error, 502);
    else if (reply.isStreaming) response.destroy();
    else reply.end(errorText(undefined, CODES.internal, cause), 502);
  }
}
