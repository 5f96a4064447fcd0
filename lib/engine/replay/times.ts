// A span's times are ISO 8601 with up to nine decimals, since a number cannot hold OTLP's nanoseconds.

const NANOS_PER_SECOND = 1_000_000_000n;
const FRACTION = /\.(\d+)/;

export function toNanos(iso: string): bigint {
  const fraction = (FRACTION.exec(iso)?.[1] ?? "").slice(0, 9).padEnd(9, "0");
  return BigInt(Date.parse(iso.replace(FRACTION, ""))) * 1_000_000n + BigInt(fraction);
}

export function fromNanos(nanos: bigint): string {
  const seconds = new Date(Number(nanos / NANOS_PER_SECOND) * 1000).toISOString().slice(0, 19);
  const fraction = String(nanos % NANOS_PER_SECOND).padStart(9, "0");
  return `${seconds}.${fraction.replace(/(?:000){1,2}$/, "")}Z`;
}

export const inUtc = (iso: string): string => fromNanos(toNanos(iso));

/** To the microsecond. */
export const toMs = (iso: string): number => Number(toNanos(iso) / 1000n) / 1000;
