import type { IncomingHttpHeaders } from "node:http";
import { StringDecoder } from "node:string_decoder";
import { createParser, type EventSourceParser } from "eventsource-parser";
import { AnswerReader, type AnswerFacts } from "../../engine/gateway/answer";
import type { Api } from "../../engine/gateway/apis";
import { GATEWAY_LIMITS } from "../../engine/gateway/limits";
import { decompress, isPlain } from "./decompress";

const { meteredBytes, keptContentChars } = GATEWAY_LIMITS;

export const isEventStream = (headers: IncomingHttpHeaders): boolean =>
  /^text\/event-stream/i.test(headers["content-type"] ?? "");

/** Reads an answer as it passes, and never changes it. What it cannot read is unknown. */
export class Meter {
  private readonly reader: AnswerReader;
  private readonly decoder = new StringDecoder();
  private readonly parser: EventSourceParser;
  private readonly encoding: string;
  private readonly isStream: boolean;
  private readonly chunks: Buffer[] = [];
  private readonly keptBytes: number;
  private bytes = 0;
  private overflowed = false;

  constructor(api: Api, headers: IncomingHttpHeaders, keepsContent: boolean) {
    this.reader = new AnswerReader(api);
    this.encoding = isPlain(headers["content-encoding"]) ? "" : (headers["content-encoding"] ?? "");
    this.isStream = isEventStream(headers);
    this.keptBytes = !this.isStream || this.encoding ? meteredBytes : keepsContent ? keptContentChars : -1;
    this.parser = createParser({
      maxBufferSize: meteredBytes,
      onEvent: ({ data }) => this.reader.readEvent(data),
      onError: ({ type }) => (this.overflowed ||= type === "max-buffer-size-exceeded"),
    });
  }

  /** The stream's closing event has passed, and the client may act on it before the connection ends. */
  get closed(): boolean {
    return this.reader.closed;
  }

  feed(chunk: Buffer): void {
    if (this.bytes <= this.keptBytes) this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.isStream && !this.encoding) this.parse(this.decoder.write(chunk));
  }

  /** Only a compressed answer, which a provider sends although it was asked not to, makes this wait. */
  decode(): Promise<void> | undefined {
    if (!this.encoding) return undefined;
    const decoded = decompress(this.encoding, Buffer.concat(this.chunks.splice(0)), meteredBytes);
    return decoded?.then(
      (plain) => {
        this.chunks.push(plain);
        if (this.isStream) this.parse(plain.toString());
      },
      () => undefined,
    );
  }

  text(): string {
    return Buffer.concat(this.chunks).toString();
  }

  facts(): AnswerFacts {
    if (!this.isStream && this.bytes <= meteredBytes) this.reader.readWhole(this.text());
    return this.reader.facts();
  }

  private parse(text: string): void {
    this.parser.feed(text);
    if (!this.overflowed) return;
    this.overflowed = false;
    this.parser.reset();
  }
}
