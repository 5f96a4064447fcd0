import { SPAN_KINDS, type Attributes, type Span } from "./span";
import { toNanos } from "./times";

const STATUS_CODES = { ok: 1, error: 2 } as const;

function toValue(value: unknown): object {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number")
    return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(toValue) } };
  return value ? { kvlistValue: { values: toKeyValues(value as Attributes) } } : {};
}

function toKeyValues(attributes: Attributes = {}): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: toValue(value) },
  );
}

const nanos = (iso: string): string => String(toNanos(iso));

function toSpan(span: Span): object {
  const { traceId, spanId, parentSpanId, name, kind = "internal", start, end = start, status } = span;
  return {
    traceId,
    spanId,
    parentSpanId,
    name,
    kind: SPAN_KINDS.indexOf(kind) + 1,
    startTimeUnixNano: nanos(start),
    endTimeUnixNano: nanos(end),
    attributes: toKeyValues(span.attributes),
    events: span.events?.map((event) => ({
      timeUnixNano: nanos(event.time),
      name: event.name,
      attributes: toKeyValues(event.attributes),
    })),
    links: span.links?.map((link) => ({ ...link, attributes: toKeyValues(link.attributes) })),
    status: status && { code: STATUS_CODES[status], message: span.statusMessage },
  };
}

/** The `resourceSpans` of OTLP's JSON, with one for each resource and scope. An artifact's content is left out. */
export function toResourceSpans(spans: readonly Span[]): object[] {
  const groups = new Map<string, { first: Span; spans: object[] }>();
  for (const span of spans) {
    const key = JSON.stringify([span.resource, span.scope]);
    const group = groups.get(key) ?? { first: span, spans: [] };
    groups.set(key, group);
    group.spans.push(toSpan(span));
  }
  return [...groups.values()].map(({ first: { resource, scope }, spans: members }) => ({
    resource: { attributes: toKeyValues(resource) },
    scopeSpans: [{ scope, spans: members }],
  }));
}
