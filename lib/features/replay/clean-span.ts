import { LIMITS } from "../../engine/limits";
import { REMIT, roleOf, usageOf } from "../../engine/replay/attributes";
import { REPLAY_LIMITS } from "../../engine/replay/limits";
import { spanKey, type Span } from "../../engine/replay/span";
import { inUtc, toMs } from "../../engine/replay/times";
import { encodingOf } from "../../platform/encoding";
import { sha256 } from "../../platform/hashing";
import { redactText } from "../../platform/redaction/redact";
import { abridge } from "../decisions/recorded-action";
import { invalidField } from "../use-case/parse-input";
import { spanSummarySchema, type CleanSpan, type SpanSummary, type StoredSpan } from "./stored-span";

const { attributeChars, spanChars, artifactBytes } = REPLAY_LIMITS;
const LARGEST_USD = 1e6;

export const spanTooLarge = (): Error => invalidField("The span", `must be at most ${spanChars} characters`);

/** One redacted line, which any database can hold. */
export function cleanName(name: string): string {
  const line = abridge(name, attributeChars).replace(/[\s\0]+/g, " ");
  return line.trim().slice(0, LIMITS.sentenceChars).toWellFormed() || "Unnamed";
}

function asText(bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(encodingOf(bytes), { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Bytes that read as text are redacted too, however they were sent. */
function cleanArtifact(given: NonNullable<Span["artifact"]>): {
  about: StoredSpan["artifact"];
  bytes: Buffer;
} {
  const sent = Buffer.from(given.base64 ?? "", "base64");
  const text = given.text ?? asText(sent);
  const bytes = text === undefined ? sent : Buffer.from(redactText(text));
  const isText = text !== undefined;
  if (bytes.length > artifactBytes)
    throw invalidField("artifact", `must be at most ${artifactBytes} bytes once it is redacted`);
  const usual = isText ? "text/plain" : "application/octet-stream";
  const mediaType =
    given.mediaType && redactText(given.mediaType) === given.mediaType ? given.mediaType : usual;
  return { about: { mediaType, bytes: bytes.length, sha256: sha256(bytes), isText }, bytes };
}

function summaryOf(span: Span, name: string): SpanSummary {
  const { traceId, parentSpanId, attributes = {} } = span;
  const start = toMs(span.start);
  const usd = attributes[REMIT.usd];
  return {
    parent: parentSpanId && spanKey(traceId, parentSpanId),
    name,
    role: roleOf(span),
    start,
    end: Math.max(start, toMs(span.end ?? span.start)),
    failed: span.status === "error" || "error.type" in attributes || undefined,
    claimed: spanSummarySchema.shape.claimed.safeParse(attributes[REMIT.decision]).data,
    usage: usageOf(attributes),
    usd: typeof usd === "number" && usd >= 0 && usd <= LARGEST_USD ? usd : undefined,
    countedElsewhere: attributes[REMIT.countedElsewhere] === true || undefined,
  };
}

/** Every text of it is redacted and cut. Throws if it is still too large to keep. */
export function cleanSpan(span: Span): CleanSpan {
  const {
    traceId,
    spanId,
    parentSpanId,
    kind,
    start,
    end,
    status,
    artifact: given,
    links,
    name: _,
    ...texts
  } = span;
  const name = cleanName(span.name);
  const artifact = given && cleanArtifact(given);
  const stored: StoredSpan = {
    traceId,
    spanId,
    parentSpanId,
    name,
    kind,
    start: inUtc(start),
    end: end && inUtc(end),
    status,
    links: links?.map((link) => ({ ...link, attributes: abridge(link.attributes, attributeChars) })),
    artifact: artifact?.about,
    ...abridge(texts, attributeChars),
  };
  const body = JSON.stringify(stored);
  if (body.length > spanChars) throw spanTooLarge();
  return {
    key: spanKey(traceId, spanId),
    traceId,
    summary: summaryOf(span, name),
    body,
    bodyHash: sha256(body),
    content: artifact?.bytes.toString("base64") ?? null,
  };
}
