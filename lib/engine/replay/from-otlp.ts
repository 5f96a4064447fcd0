import { z } from "zod";
import { itemsOf, membersOf, textOf, type Members } from "../gateway/loose";
import { REPLAY_LIMITS } from "./limits";
import { SPAN_KINDS, type Attributes } from "./span";
import { fromNanos } from "./times";

const members = z.record(z.string(), z.unknown());

/** The frame of an `ExportTraceServiceRequest`. Each span is checked by itself, so that one fault costs one span. */
export const otlpRequestSchema = z.object({
  resourceSpans: z
    .array(
      z.object({
        resource: members.nullish(),
        scopeSpans: z
          .array(z.object({ scope: members.nullish(), spans: z.array(z.unknown()).nullish() }))
          .nullish(),
      }),
    )
    .nullish(),
});

const LARGEST_NANOS = 2n ** 64n;

const isUnset = (given: unknown): boolean => given === undefined || given === null;

/** JSON has no exact form for a large integer or for infinity, so those stay text. */
function numberOf(given: unknown, fits: (value: number) => boolean): unknown {
  if (typeof given !== "string" && typeof given !== "number") return null;
  return fits(Number(given)) ? Number(given) : String(given);
}

/** Bytes that read as text become text, so that a secret in them can be found. Others stay in base64. */
function readable(base64: string): string {
  const text = Buffer.from(base64, "base64").toString();
  return /[^\P{Cc}\s]|\uFFFD/u.test(text) ? base64 : text;
}

function valueOf(given: unknown, levels: number): unknown {
  const { stringValue, boolValue, intValue, doubleValue, bytesValue, arrayValue, kvlistValue } =
    membersOf(given);
  if (!isUnset(intValue)) return numberOf(intValue, Number.isSafeInteger);
  if (!isUnset(doubleValue)) return numberOf(doubleValue, Number.isFinite);
  // Past the limit one more level is kept, so that the span is refused for its depth.
  if (arrayValue)
    return levels < 0 ? [] : itemsOf(membersOf(arrayValue).values).map((item) => valueOf(item, levels - 1));
  if (kvlistValue) return levels < 0 ? {} : (attributesOf(membersOf(kvlistValue).values, levels - 1) ?? {});
  return stringValue ?? boolValue ?? (typeof bytesValue === "string" ? readable(bytesValue) : null);
}

function attributesOf(given: unknown, levels: number = REPLAY_LIMITS.attributeDepth): Attributes | undefined {
  const entries = itemsOf(given).map(
    ({ key, value }) => [textOf(key) ?? "", valueOf(value, levels)] as const,
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Undefined for one that is unset. What is no time becomes an empty text, which the span's own check names. */
function timeOf(given: unknown): string | undefined {
  if (isUnset(given) || given === 0 || given === "0") return undefined;
  const isWhole = typeof given === "string" ? /^\d{1,20}$/.test(given) : Number.isInteger(given);
  const nanos = isWhole ? BigInt(given as string | number) : -1n;
  return nanos >= 0n && nanos < LARGEST_NANOS ? fromNanos(nanos) : "";
}

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** Senders that use a generic protobuf printer write an enum's name. */
function enumOf<Name extends string>(
  given: unknown,
  prefix: string,
  names: readonly Name[],
): Name | undefined {
  return names.find((name, index) => given === index + 1 || given === prefix + name.toUpperCase());
}

function spanOf(span: Members, idOf: (given: unknown) => unknown): Members {
  const status = membersOf(span.status);
  const start = timeOf(span.startTimeUnixNano);
  const parent = idOf(span.parentSpanId);
  return {
    traceId: idOf(span.traceId),
    spanId: idOf(span.spanId),
    parentSpanId: isUnset(parent) || (typeof parent === "string" && /^0*$/.test(parent)) ? undefined : parent,
    name: span.name ?? "",
    kind: enumOf(span.kind, "SPAN_KIND_", SPAN_KINDS),
    start,
    end: timeOf(span.endTimeUnixNano),
    status: enumOf(status.code, "STATUS_CODE_", ["ok", "error"]),
    statusMessage: textOf(status.message) || undefined,
    attributes: attributesOf(span.attributes),
    events: unlessEmpty(
      itemsOf(span.events).map((event) => ({
        time: timeOf(event.timeUnixNano) ?? start,
        name: event.name ?? "",
        attributes: attributesOf(event.attributes),
      })),
    ),
    links: unlessEmpty(
      itemsOf(span.links)
        .map((link) => ({
          traceId: idOf(link.traceId),
          spanId: idOf(link.spanId),
          attributes: attributesOf(link.attributes),
        }))
        // OpenTelemetry allows a link that leads nowhere.
        .filter(({ traceId, spanId }) => [traceId, spanId].every((id) => /[^0]/.test(textOf(id) ?? ""))),
    ),
  };
}

/** In Remit's own form, but not yet checked. OTLP's JSON writes ids in hex, and protobuf's own JSON in base64. */
export function fromOtlp(request: z.output<typeof otlpRequestSchema>, ids: "hex" | "base64"): unknown[] {
  const idOf = (given: unknown): unknown =>
    ids === "base64" && typeof given === "string" ? Buffer.from(given, ids).toString("hex") : given;
  return (request.resourceSpans ?? []).flatMap((group) => {
    const resource = attributesOf(group.resource?.attributes);
    return (group.scopeSpans ?? []).flatMap((scoped) => {
      const [name, version] = [textOf(scoped.scope?.name), textOf(scoped.scope?.version) || undefined];
      const scope = name ? { name, version } : undefined;
      return (scoped.spans ?? []).map((span) => ({ resource, scope, ...spanOf(membersOf(span), idOf) }));
    });
  });
}
