import type { Option } from "./field";

export function optionsOf(labelled: Record<string, { label: string }>): Option[] {
  return Object.entries(labelled).map(([value, { label }]) => ({ value, label }));
}

/** One option for each id, by name. */
export function namedOptions(named: readonly { id: string; name: string }[]): Option[] {
  const names = new Map(named.map(({ id, name }) => [id, name]));
  return [...names]
    .map(([value, label]) => ({ value, label }))
    .sort((a, b) => a.label.localeCompare(b.label, "en"));
}
