// The first and coarsest sieve: one search of a text for each rule, without touching the rule itself.
import type { Subject } from "./subject";
import { chainOf, effectLoopOf, textOf, textsOf, type CallExpr, type Expr } from "./syntax";

/** Unless one of them is in the action's `haystackOf`, the condition is false. Undefined says nothing. */
export type Needles = readonly string[] | undefined;

const SEARCHED_FIELDS = ["path", "relativePath", "host", "name", "target"];
const FOLDERS = ["intent.workspace", "agent.home"];
/** Stands for an effect that can take in a path without spelling it. */
const WIDE = "\0wide";

export function haystackOf({ effects }: Subject): string {
  let text = "";
  for (const { fields, names } of effects) {
    for (const field of SEARCHED_FIELDS) text += `${fields[field] as string}\n`;
    for (const { reach } of names)
      text += reach.isGlob || reach.recursive || reach.removed ? WIDE : reach.base;
  }
  return text.toLowerCase();
}

/** Only ASCII, since lower-casing other letters depends on their neighbours. */
function longestRun(text: string, separators: RegExp = /[^ -~]/): string {
  return text
    .split(separators)
    .reduce((a, b) => (b.length > a.length ? b : a))
    .toLowerCase();
}

/** Text that is written out, perhaps after one of the agent's folders. */
function spelledIn(expr: Expr | undefined): string | undefined {
  if (expr?.exprKind.case !== "callExpr") return textOf(expr);
  const { function: name, args } = expr.exprKind.value;
  return name === "_+_" && FOLDERS.includes(chainOf(args[0])?.join(".") ?? "") ? textOf(args[1]) : undefined;
}

function needlesOfCall({ function: name, target, args }: CallExpr, effect: string): Needles {
  const [subject, object, ...more] = target ? [target, ...args] : args;
  const [root, field = "", ...deeper] = chainOf(subject) ?? [];
  if (root !== effect || deeper.length + more.length > 0) return undefined;
  if (name === "touches" || name === "mayTouch") {
    const pattern = textOf(object)?.replace(/^(?:\$\w+|~)/, "");
    if (pattern === undefined || /[[{\\]|\.\./.test(pattern)) return undefined;
    return [longestRun(pattern.replace(/(?<=^|\/)\.(?=\/|$)/g, ""), /[^ -~]|[*?/]/), WIDE];
  }
  if (!SEARCHED_FIELDS.includes(field)) return undefined;
  if (name === "@in") return textsOf(object)?.map((text) => longestRun(text));
  const compares = target ? /^(?:startsWith|endsWith|contains)$/.test(name) : name === "_==_";
  const text = compares ? spelledIn(object) : undefined;
  return text === undefined ? undefined : [longestRun(text)];
}

const shortestOf = (needles: readonly string[]): number => Math.min(...needles.map(({ length }) => length));

/** `effect` is the variable of the `effects.exists` around it. */
export function needlesOf(expr: Expr, effect?: string): Needles {
  const loop = effect === undefined ? effectLoopOf(expr) : undefined;
  if (loop)
    return ["intent", "agent"].includes(loop.variable) ? undefined : needlesOf(loop.body, loop.variable);
  if (expr.exprKind.case !== "callExpr") return undefined;
  const call = expr.exprKind.value;
  if (call.function !== "_&&_" && call.function !== "_||_")
    return effect === undefined ? undefined : needlesOfCall(call, effect);
  const known = call.args.map((arg) => needlesOf(arg, effect)).filter((needles) => needles !== undefined);
  if (call.function === "_&&_") return known.sort((a, b) => shortestOf(b) - shortestOf(a))[0];
  return known.length === call.args.length ? known.flat() : undefined;
}

/** Returns a way to get those of the items whose conditions may hold, in their order. */
export function compileSieve<Item>(
  items: readonly Item[],
  needlesFor: (item: Item) => Needles,
): (subject: Subject) => Item[] {
  const entries = items.flatMap((item) => (needlesFor(item) ?? [""]).map((needle) => ({ item, needle })));
  const needles = entries.map(({ needle }) => needle);
  return (subject) => {
    const haystack = haystackOf(subject);
    const found = new Set<Item>();
    needles.forEach((needle, index) => haystack.includes(needle) && found.add(entries[index]?.item as Item));
    return [...found];
  };
}
