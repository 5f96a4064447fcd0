import { namesOf, touchTest } from "./patterns";
import type { Plain, SeenEffect, Subject } from "./subject";
import { chainOf, effectLoopOf, textOf, textsOf, type CallExpr, type Expr } from "./syntax";

/**
 * False only where CEL would give false. It says true when it cannot tell, and wherever CEL would fail.
 * `effect` is the one that the `effects.exists` is at.
 */
type Test = (subject: Subject, effect: SeenEffect) => boolean;
type Reader = (subject: Subject, effect: SeenEffect) => unknown;

/** The variable of the `effects.exists` around an expression. */
type Bound = string | undefined;

function readerOf(expr: Expr | undefined, bound: Bound): Reader | undefined {
  const [root, ...fields] = chainOf(expr) ?? [];
  const [field] = fields;
  if (root === undefined || field === undefined) return undefined;
  if (root === bound) return fields.length === 1 ? (_subject, effect) => effect.fields[field] : undefined;
  if (root !== "action" && root !== "intent" && root !== "agent") return undefined;
  return (subject) =>
    fields.reduce<unknown>(
      (holder, name) =>
        typeof holder === "object" && holder !== null && !Array.isArray(holder)
          ? (holder as Plain)[name]
          : undefined,
      subject[root],
    );
}

/** Text that is written out, or joined from such text and from fields. */
function textReaderOf(expr: Expr | undefined, bound: Bound): Reader | undefined {
  const text = textOf(expr);
  if (text !== undefined) return () => text;
  if (expr?.exprKind.case !== "callExpr" || expr.exprKind.value.function !== "_+_")
    return readerOf(expr, bound);
  const [left, right] = expr.exprKind.value.args.map((arg) => textReaderOf(arg, bound));
  if (!left || !right) return undefined;
  return (subject, effect) => {
    const [start, end] = [left(subject, effect), right(subject, effect)];
    return typeof start === "string" && typeof end === "string" ? start + end : undefined;
  };
}

const COMPARISONS = new Map<string, (left: string, right: string) => boolean>([
  ["_==_", (left, right) => left === right],
  ["_!=_", (left, right) => left !== right],
  ["startsWith", (left, right) => left.startsWith(right)],
  ["endsWith", (left, right) => left.endsWith(right)],
  ["contains", (left, right) => left.includes(right)],
  ["like", (left, right) => namesOf(right).matches(left)],
]);

function comparisonTest({ function: name, target, args }: CallExpr, bound: Bound): Test | undefined {
  const operands = target ? [target, ...args] : args;
  if (operands.length !== 2 || (target !== undefined) === /^[_@]/.test(name)) return undefined;
  const left = textReaderOf(operands[0], bound);
  const listed = name === "@in" ? textsOf(operands[1]) : undefined;
  if (left && listed) {
    const wanted = new Set(listed);
    return (subject, effect) => {
      const text = left(subject, effect);
      return typeof text !== "string" || wanted.has(text);
    };
  }
  const [right, holds] = [textReaderOf(operands[1], bound), COMPARISONS.get(name)];
  if (!left || !right || !holds) return undefined;
  return (subject, effect) => {
    const [a, b] = [left(subject, effect), right(subject, effect)];
    return typeof a !== "string" || typeof b !== "string" || holds(a, b);
  };
}

function callTest(call: CallExpr, bound: Bound): Test | undefined {
  const { function: name, target, args } = call;
  if (name === "_&&_" || name === "_||_") {
    // In CEL, false && an error is false, on whichever side the error is.
    const tests = args.map((arg) => testOf(arg, bound)).filter((test) => test !== undefined);
    if (tests.length === 0 || (name === "_||_" && tests.length < args.length)) return undefined;
    return tests.reduce((a, b) =>
      name === "_&&_"
        ? (subject, effect) => a(subject, effect) && b(subject, effect)
        : (subject, effect) => a(subject, effect) || b(subject, effect),
    );
  }
  if (name !== "touches" && name !== "mayTouch") return comparisonTest(call, bound);
  const pattern = textOf(args[0]);
  if (pattern === undefined || bound === undefined || chainOf(target)?.join() !== bound) return undefined;
  const touches = touchTest(name, pattern);
  return (_subject, effect) => touches(effect);
}

/** Nested loops are left to CEL, which bounds their work. */
function testOf(expr: Expr, bound: Bound): Test | undefined {
  if (expr.exprKind.case === "callExpr") return callTest(expr.exprKind.value, bound);
  const loop = bound === undefined ? effectLoopOf(expr) : undefined;
  const test = loop && testOf(loop.body, loop.variable);
  return test && ((subject) => subject.effects.some((effect) => test(subject, effect)));
}

const NO_EFFECT: SeenEffect = { fields: {}, names: [] };

/** Rules a condition out by the paths, hosts and names that it spells out, at a fraction of CEL's cost. */
export function compileShortcut(expr: Expr): (subject: Subject) => boolean {
  const test = testOf(expr, undefined);
  return test ? (subject) => test(subject, NO_EFFECT) : () => true;
}
