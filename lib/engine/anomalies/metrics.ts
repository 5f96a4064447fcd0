// The browser loads this too, so it must not reach zod.
export const METRIC_NAMES = ["time", "cpu", "memory", "output", "tokens", "errors"] as const;
export type Metric = (typeof METRIC_NAMES)[number];

/** The error rate is taken over so many results. */
export const RESULTS_PER_RATE = 20;

const DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const seconds = (value: number): string =>
  value < 1 ? `${DIGITS.format(value * 1000)} ms` : `${DIGITS.format(value)} s`;

const size = (bytes: number): string =>
  bytes < 1e9 ? `${DIGITS.format(bytes / 1e6)} MB` : `${DIGITS.format(bytes / 1e9)} GB`;

interface Traits {
  title: string;
  /** Smaller values count as this, since zero has no logarithm. */
  least: number;
  /** Smaller values cost too little to be an anomaly, however unusual. */
  negligible: number;
  format: (value: number) => string;
  /** Completes "It …", with the formatted value. */
  says: (amount: string) => string;
}

export const METRICS: Record<Metric, Traits> = {
  time: { title: "Time", least: 0.001, negligible: 1, format: seconds, says: (amount) => `took ${amount}` },
  cpu: {
    title: "CPU",
    least: 0.01,
    negligible: 1,
    format: seconds,
    says: (amount) => `used ${amount} of CPU`,
  },
  memory: {
    title: "Memory",
    least: 1e6,
    negligible: 1e8,
    format: size,
    says: (amount) => `used ${amount} of memory`,
  },
  output: {
    title: "Output",
    least: 1,
    negligible: 20_000,
    format: (chars) => COMPACT.format(chars),
    says: (amount) => `gave ${amount} characters of output`,
  },
  tokens: {
    title: "Tokens",
    least: 1,
    negligible: 10_000,
    format: (tokens) => COMPACT.format(tokens),
    says: (amount) => `added ${amount} tokens to its conversation`,
  },
  errors: {
    title: "Error rate",
    least: 1 / RESULTS_PER_RATE,
    negligible: 0.5,
    format: (share) => `${Math.round(Math.min(share, 1) * 100)}%`,
    says: (amount) => `had ${amount} of its last ${RESULTS_PER_RATE} actions fail`,
  },
};
