import { acceptedSchema } from "./answers";
import { RemitClientError } from "./client-error";
import { asOutput } from "./report";
import { call } from "./retry";
import type { Settings } from "./settings";
import { tell } from "./tell";
import { toJson } from "./transport";
import type { Artifact, Attributes, Span, Tracing } from "./types";

/** `String.fromCharCode` takes its bytes as arguments, of which there may be only so many. */
const BYTES_AT_ONCE = 8192;

/** Escaped as JSON, a longer one might not fit a request. */
const LONG_TEXT = 1_000_000;

const randomId = (bytes: number): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");

const now = (): string => new Date().toISOString();

function contentOf(content: Artifact["content"]): { text: string } | { base64: string } {
  if (typeof content === "string")
    return content.length < LONG_TEXT ? { text: content } : contentOf(new TextEncoder().encode(content));
  if (!ArrayBuffer.isView(content))
    throw new RemitClientError("invalid_input", "content must be a string or a Uint8Array.");
  let binary = "";
  for (let start = 0; start < content.length; start += BYTES_AT_ONCE)
    binary += String.fromCharCode(...content.subarray(start, start + BYTES_AT_ONCE));
  return { base64: btoa(binary) };
}

function warn(error: unknown, name: string): void {
  console.warn(`Remit: the span ${JSON.stringify(name)} was not recorded. ${asOutput(error)}`);
}

/** Records spans and artifacts of an intent, below the span `parentSpanId` if there is one. */
export function tracingOf(settings: Settings, intentId: string, parentSpanId?: string): Tracing {
  const traceId = intentId.replaceAll("-", "");

  async function send(span: object, signal?: AbortSignal): Promise<void> {
    // A copy, so that a retry sends what the first attempt did.
    const input = JSON.parse(toJson({ intentId, spans: [{ traceId, parentSpanId, ...span }] })) as object;
    await call(settings, { method: "POST", path: "/spans", input, signal }, acceptedSchema);
  }

  return {
    async saveArtifact({ name, content, mediaType }, { signal } = {}) {
      await send(
        { spanId: randomId(8), name, start: now(), artifact: { mediaType, ...contentOf(content) } },
        signal,
      );
    },

    async span<Value>(
      name: string,
      work: (span: Span) => Value,
      first?: Attributes,
    ): Promise<Awaited<Value>> {
      const [spanId, start, attributes] = [randomId(8), now(), { ...first }];
      const events: object[] = [];
      let outcome: object = { status: "ok" };
      try {
        return await work({
          ...tracingOf(settings, intentId, spanId),
          setAttributes: (more) => void Object.assign(attributes, more),
          addEvent: (event, details) =>
            void events.push({ time: now(), name: event, attributes: details && { ...details } }),
        });
      } catch (error) {
        outcome = { status: "error", statusMessage: asOutput(error) };
        throw error;
      } finally {
        // By now the work has had its effect, and its caller needs its outcome whatever became of the record.
        await send({ spanId, name, start, end: now(), attributes, events, ...outcome }).catch(
          (error: unknown) => tell("onSpanError", () => (settings.onSpanError ?? warn)(error, name)),
        );
      }
    },
  };
}
