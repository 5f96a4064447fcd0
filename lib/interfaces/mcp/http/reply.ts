import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { eventText } from "./read-events";

/** A stranger's answer comes from the panel's own origin, so no browser may run it. */
const SAFE = { "x-content-type-options": "nosniff", "content-security-policy": "sandbox" };
const STREAMING = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** The answer to one HTTP request. Once it has become a stream, as during a hold, all else goes as its events. */
export class Reply {
  constructor(private readonly response: ServerResponse) {}

  get isStreaming(): boolean {
    return this.response.headersSent;
  }

  startStream(headers: OutgoingHttpHeaders = {}): void {
    if (this.isStreaming) return;
    const { "content-length": _length, ...kept } = headers;
    this.response.writeHead(200, { ...kept, ...SAFE, ...STREAMING }).flushHeaders();
  }

  notify(text: string): void {
    this.startStream();
    this.response.write(eventText({ event: "message", data: text }));
  }

  /** Resolves when the client is ready for more, or has gone. */
  async write(text: string): Promise<void> {
    const { response } = this;
    if (response.write(text) || response.destroyed) return;
    await new Promise<void>((resolve) => {
      const go = (): void => void (response.off("drain", go).off("close", go), resolve());
      response.on("drain", go).on("close", go);
    });
  }

  /** `status` and `headers` count only if no stream has begun. */
  end(
    body: Buffer | string = "",
    status = 200,
    headers: OutgoingHttpHeaders = { "content-type": "application/json" },
  ): void {
    if (!this.isStreaming)
      this.response
        .writeHead(status, { ...headers, ...SAFE, "content-length": Buffer.byteLength(body) })
        .end(body);
    else
      this.response.end(
        body.length > 0
          ? eventText({ event: "message", data: body.toString().replaceAll("\r", "") })
          : undefined,
      );
  }
}
