// Providers add to their formats all the time, and judge a request themselves. What has another shape reads as absent.

export type Members = Readonly<Record<string, unknown>>;

const NOTHING: Members = {};

export const isMembers = (value: unknown): value is Members =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const membersOf = (value: unknown): Members => (isMembers(value) ? value : NOTHING);

export const itemsOf = (value: unknown): Members[] => (Array.isArray(value) ? value.filter(isMembers) : []);

export const textOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

/** Past this, a count fits no column, and no model. */
const LARGEST_COUNT = 500_000_000;

export const countOf = (value: unknown): number | undefined =>
  typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= LARGEST_COUNT
    ? value
    : undefined;

export function parseOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
