import {
  celEnv,
  celFunc,
  celMap,
  celMethod,
  CelScalar,
  isCelError,
  isCelList,
  plan,
  type CelInput,
  type CelValue,
} from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { MODEL_LIMITS } from "../limits";
import { namesOf, regexOf, touchTest } from "./patterns";
import type { SeenEffect, Subject } from "./subject";
import { chainOf, childrenOf, type Expr } from "./syntax";
import { TEXT_METHODS } from "./vocabulary";

const { BOOL, DYN, STRING } = CelScalar;
const SPEND = "@spend";
const IS_SET = "@is_set";

/** Evaluation is synchronous, so one count serves all conditions. */
let stepsLeft = 0;

const sizeOf = (value: CelValue): number =>
  typeof value === "string" || value instanceof Uint8Array ? value.length : isCelList(value) ? value.size : 0;

function spend(size: number): void {
  if ((stepsLeft -= 1 + size / 100) < 0) throw new Error("too many steps");
}

const effectsByValue = new WeakMap<object, SeenEffect>();

const ENVIRONMENT = celEnv({
  re2: { compile: (pattern) => ({ test: (text) => (spend(text.length), regexOf(pattern).test(text)) }) },
  funcs: [
    ...[...strings].filter(({ name }) => TEXT_METHODS.some((method) => method === name)),
    ...(["touches", "mayTouch"] as const).map((method) =>
      celMethod(method, DYN, [STRING], BOOL, function (pattern) {
        const effect = effectsByValue.get(this as object);
        if (!effect) throw new Error(`only an effect has ${method}`);
        return touchTest(method, pattern)(effect);
      }),
    ),
    celMethod("like", STRING, [STRING], BOOL, function (pattern) {
      return namesOf(pattern).matches(this);
    }),
    celFunc(SPEND, [DYN], DYN, (value) => (spend(sizeOf(value)), value)),
    celFunc(IS_SET, [DYN], BOOL, (value) => Boolean(value)),
  ],
});

export const FUNCTION_NAMES: readonly string[] = [...new Set([...ENVIRONMENT.funcs].map(({ name }) => name))];

/** Maps, since the library mistakes an object with a member called `constructor` or `$typeName`. */
function toCel(value: unknown): CelInput {
  if (Array.isArray(value)) return value.map(toCel);
  if (typeof value !== "object" || value === null) return (value ?? null) as CelInput;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return celMap(new Map(members.map(([name, member]) => [name, toCel(member)])));
}

const bindingsBySubject = new WeakMap<Subject, Record<string, CelInput>>();

function bindingsOf(subject: Subject): Record<string, CelInput> {
  let bindings = bindingsBySubject.get(subject);
  if (!bindings) {
    bindings = {
      action: toCel(subject.action),
      effects: subject.effects.map((effect) => {
        const value = toCel(effect.fields);
        effectsByValue.set(value as object, effect);
        return value;
      }),
      intent: toCel(subject.intent),
      agent: toCel(subject.agent),
      now: timestampFromMs(subject.now),
      get windows() {
        return [...subject.windows()];
      },
    };
    bindingsBySubject.set(subject, bindings);
  }
  return bindings;
}

function wrap(expr: Expr, name: string): void {
  const args = [{ ...expr }];
  expr.exprKind = { case: "callExpr", value: { $typeName: "cel.expr.Expr.Call", function: name, args } };
}

/** Charges each turn of a loop, and whatever builds a longer text or list. */
function meter(expr: Expr): void {
  childrenOf(expr).forEach(meter);
  const kind = expr.exprKind;
  if (kind.case === "comprehensionExpr" && kind.value.loopCondition) wrap(kind.value.loopCondition, SPEND);
  if (kind.case !== "callExpr") return;
  const { function: name, args } = kind.value;
  const gathers = name === "_+_" && chainOf(args[0])?.[0]?.startsWith("@");
  if (!gathers && /^(?:_\+_|split|lowerAscii|upperAscii)$/.test(name)) wrap(expr, SPEND);
}

/** True or false, or why there is no answer. */
export type Answer = boolean | { failure: string };

/** It rewrites `expr`, so take all else from that first. */
export function compileEvaluator(expr: Expr, presenceTests: readonly Expr[]): (subject: Subject) => Answer {
  for (const test of presenceTests) {
    if (test.exprKind.case === "selectExpr") test.exprKind.value.testOnly = false;
    wrap(test, IS_SET);
  }
  meter(expr);
  const run = plan(ENVIRONMENT, expr) as (bindings: Record<string, CelInput>) => unknown;
  return (subject) => {
    stepsLeft = MODEL_LIMITS.conditionSteps;
    const result = run(bindingsOf(subject));
    if (typeof result === "boolean") return result;
    if (stepsLeft < 0) return { failure: `it takes more than ${MODEL_LIMITS.conditionSteps} steps` };
    return { failure: isCelError(result) ? result.message : "it gives neither true nor false" };
  };
}
