export const REDACTED = "[redacted]";

/** A stretch of text that holds a secret; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
  /** The name that it is assigned to, when a shell could expand that name later. */
  variable?: string;
}

/** Replaces the spans, in any order. Those that touch or overlap become one marker. */
export function hideSpans(text: string, spans: readonly Span[]): string {
  let result = "";
  let copiedTo = -1;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (start > copiedTo) result += text.slice(Math.max(copiedTo, 0), start) + REDACTED;
    copiedTo = Math.max(copiedTo, end);
  }
  return result + text.slice(Math.max(copiedTo, 0));
}
