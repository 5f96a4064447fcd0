const MAX_ALTERNATIVES = 256;
const INNERMOST_GROUP = /(?<!\\)\{([^{},]*,[^{}]*)\}/;

/** Turns `*.{js,ts}` into its alternatives. Throws when there are too many: dropping some would loosen a rule. */
export function expandBraces(pattern: string): string[] {
  const expanded = new Set<string>();
  const pending = [pattern];
  let steps = 0;
  for (let text = pending.pop(); text !== undefined; text = pending.pop()) {
    const group = INNERMOST_GROUP.exec(text);
    if (group === null) {
      expanded.add(text);
      continue;
    }
    const options = (group[1] ?? "").split(",");
    steps += options.length - 1;
    if (steps >= MAX_ALTERNATIVES) {
      throw new Error(`the pattern ${pattern.slice(0, 60)} has more than ${MAX_ALTERNATIVES} alternatives`);
    }
    const before = text.slice(0, group.index);
    const after = text.slice(group.index + group[0].length);
    for (const option of options) pending.push(before + option + after);
  }
  return [...expanded];
}
