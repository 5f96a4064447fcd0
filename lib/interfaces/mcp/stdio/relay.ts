import type { Readable, Writable } from "node:stream";
import { MCP_LIMITS } from "../../../features/mcp/limits";
import { redactText } from "../../../platform/redaction/redact";
import { refusalText } from "../call-result";
import { Firewall, Memory, type Line } from "../firewall";
import type { Post } from "../guard";
import {
  BadMessage,
  CODES,
  errorText,
  guessRawId,
  keyOf,
  readClientMessage,
  readServerMessage,
  tooLarge,
  type Message,
  type Sent,
} from "../messages";
import { splitLines } from "./split-lines";

export interface Pipes {
  from: Readable;
  to: Writable;
}

const [CARRIAGE_RETURN, SPACE] = [13, 32];
const JUNK_SHOWN_CHARS = 1000;
const BOM = Buffer.from("\uFEFF");

const withoutBom = (line: Buffer): Buffer =>
  line.subarray(0, BOM.length).equals(BOM) ? line.subarray(BOM.length) : line;

/** Python ends a line at a bare carriage return, and would find in one message a second that was never judged. */
function asOneLine(line: Buffer): Buffer {
  for (let at = -1; (at = line.indexOf(CARRIAGE_RETURN, at + 1)) >= 0 && at < line.length - 2;)
    line[at] = SPACE;
  return line;
}

/** Stops reading from `source` for as long as the reader of `to` is behind. */
function write(to: Writable, data: Buffer | string, source: Readable): void {
  if (!to.writable || to.write(typeof data === "string" ? `${data}\n` : data) || source.isPaused()) return;
  source.pause();
  const resume = (): void => void (to.off("drain", resume).off("close", resume), source.resume());
  to.on("drain", resume).on("close", resume);
}

/** Carries lines between a client and a server, through the firewall. */
export class Relay {
  private readonly memory = new Memory();
  private readonly firewall: Firewall;
  private readonly serverGone = new AbortController();
  private readonly leaving = new AbortController();
  /** The firewall's own requests, and those of the client that have been given up on: no answer to them is passed on. */
  private readonly withheld = new Map<string, (answer: Message) => void>();
  private readonly judging = new Map<Promise<void>, Sent>();
  private readonly screening = new Set<Promise<void>>();
  private turn: Promise<void> = Promise.resolve();
  private fault: string | undefined;
  hasJudged = false;

  /** Resolves once the client has sent its last message, and that has been passed on or refused. */
  readonly clientDone: Promise<void>;
  readonly serverDone: Promise<void>;

  constructor(
    private readonly post: Post,
    private readonly client: Pipes,
    private readonly server: Pipes,
    private readonly onHeld?: Line["onHeld"],
  ) {
    this.firewall = new Firewall(post, this.memory);
    this.clientDone = splitLines(client.from, MCP_LIMITS.mcpMessageBytes, {
      onLine: (line) => this.fromClient(withoutBom(line)),
      onTooLong: (ends) => this.toClient(tooLarge(guessRawId(ends)).text),
    }).then(async () => {
      this.leaving.abort();
      await Promise.all(this.judging.keys());
    });
    this.serverDone = splitLines(server.from, MCP_LIMITS.mcpMessageBytes, {
      onLine: (line) => this.fromServer(withoutBom(line)),
      onTooLong: (ends) => this.onJunk(ends, `a message of more than ${MCP_LIMITS.mcpMessageBytes} bytes`),
    });
  }

  get hasOpenCalls(): boolean {
    return [...this.firewall.open.values()].some(({ passage }) => passage);
  }

  /** Ends every request with `cause`. Resolves once all is said and recorded. */
  async close(cause: string): Promise<void> {
    this.fault = cause;
    const unanswered = [...this.judging.values()];
    this.serverGone.abort();
    for (const sent of unanswered)
      if (sent.rawId) this.toClient(refusalText(sent, `The call was not forwarded. ${cause}`));
    for (const key of [...this.firewall.open.keys()]) this.giveUp(key, cause);
    await Promise.all([...this.judging.keys(), ...this.screening]);
    await Promise.all(this.memory.reports);
  }

  private toClient(data: Buffer | string): void {
    write(this.client.to, data, this.server.from);
  }

  private toServer(data: Buffer | string): void {
    write(this.server.to, data, this.client.from);
  }

  private fromClient(line: Buffer): void {
    let sent: Sent;
    try {
      sent = readClientMessage(line);
    } catch (error) {
      if (!(error instanceof BadMessage)) throw error;
      return this.toClient(error.text);
    }
    if (this.fault !== undefined) {
      if (sent.rawId) this.toClient(errorText(sent.rawId, CODES.internal, this.fault));
      return;
    }
    if (sent.rawId) this.withheld.delete(keyOf(sent.message.id));
    if (sent.message.method === "tools/call") return this.onCall(sent, asOneLine(line));
    this.firewall.noteSent(sent);
    this.toServer(asOneLine(line));
  }

  /** Calls reach the server in the order in which they were sent, except that none waits for one that is held. */
  private onCall(sent: Sent, line: Buffer): void {
    this.hasJudged = true;
    const { turn } = this;
    let stepAside = (): void => undefined;
    const own = new Promise<void>((resolve) => (stepAside = resolve));
    this.turn = turn.then(() => own);
    const ruling = this.firewall.ruleOnCall(sent, {
      turn,
      gone: this.serverGone.signal,
      leaving: this.leaving.signal,
      askServer: (request, signal) => this.askServer(request, signal),
      notify: (text) => this.toClient(text),
      onHeld: (verdict) => {
        stepAside();
        this.onHeld?.(verdict);
      },
    });
    const done = ruling.then((what) => {
      if (what === "forward") this.toServer(line);
      else if (what !== "drop") this.toClient(what.answer);
      stepAside();
      this.judging.delete(done);
    });
    this.judging.set(done, sent);
  }

  private askServer(request: Message, timeLimit: AbortSignal): Promise<Message> {
    const signal = AbortSignal.any([timeLimit, this.serverGone.signal]);
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener("abort", () => reject(new Error("The server gave no answer.")));
      this.withheld.set(keyOf(request.id), resolve);
      this.toServer(JSON.stringify(request));
    });
  }

  private fromServer(line: Buffer): void {
    const text = line.toString();
    const message = readServerMessage(text);
    if (!message) return this.onJunk(text, "something that is not JSON-RPC");
    const key = keyOf(message.id);
    const taker = message.method === undefined && this.withheld.get(key);
    if (taker) return void (this.withheld.delete(key), taker(message));

    const instead = this.firewall.screenAnswer(message);
    if (!(instead instanceof Promise)) return this.toClient(instead ?? line);
    const done = instead.then((text) => {
      this.toClient(text ?? line);
      this.screening.delete(done);
    });
    this.screening.add(done);
  }

  /** Junk that names no request may be a stray print, so the newest request gets a while to be answered after all. */
  private onJunk(text: string, what: string): void {
    const cause = `The MCP server ${this.post.server} printed ${what} in place of an answer. The call may have taken effect.`;
    this.post.warn(
      `${this.post.server} printed ${what}: ${redactText(text.slice(0, 2 * JUNK_SHOWN_CHARS))
        .slice(0, JUNK_SHOWN_CHARS)
        .trim()}`,
    );
    const named = guessRawId(text);
    const key = named && keyOf(JSON.parse(named));
    if (key && this.firewall.open.has(key)) return this.giveUp(key, cause);
    const { open } = this.firewall;
    const [newestKey, newest] = [...open].at(-1) ?? [];
    // Servers print banners while they start, which may take long, and a subscription is never answered.
    if (
      !newestKey ||
      /^(?:initialize|server\/discover|subscriptions\/listen)$/.test(newest?.message.method ?? "")
    )
      return;
    setTimeout(
      () => open.get(newestKey) === newest && this.giveUp(newestKey, cause),
      MCP_LIMITS.junkSeconds * 1000,
    ).unref();
  }

  private giveUp(key: string, cause: string): void {
    const error = this.firewall.abandon(key, cause);
    if (error === undefined) return;
    this.withheld.set(key, (late) => void this.firewall.screenAnswer(late));
    this.toClient(error);
  }
}
