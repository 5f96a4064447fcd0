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
const SEARCH = "@search";
const IS_SET = "@is_set";

/** Evaluation is synchronous, so one count serves all conditions. */
let stepsLeft = 0;

const sizeOf = (value: CelValue): number =>
  typeof value === "string" || value instanceof Uint8Array ? value.length : isCelList(value) ? value.size : 0;

function spend(size: number): void {
  if ((stepsLeft -= 1 + size / 100) < 0) throw new Error("too many steps");
}

/** At worst, matching tries each state of the pattern at each character. */
const STATE_WEIGHT = 1 / 5;
/** A plain search runs natively. */
const SEARCH_WEIGHT = 1 / 50;
/** Paths and hosts are shorter, and their globs are not worth counting. */
const LONG_TEXT = 4096;

function matches(pattern: string, text: string): boolean {
  const regex = regexOf(pattern);
  spend(text.length * Math.max(1, regex.re2().prog.inst.length * STATE_WEIGHT));
  return regex.test(text);
}

const effectsByValue = new WeakMap<object, SeenEffect>();

const ENVIRONMENT = celEnv({
  re2: { compile: (pattern) => ({ test: (text) => matches(pattern, text) }) },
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
      if (this.length > LONG_TEXT) spend(this.length * Math.max(1, pattern.length * STATE_WEIGHT));
      return namesOf(pattern).matches(this);
    }),
    celFunc(SPEND, [DYN], DYN, (value) => (spend(sizeOf(value)), value)),
    celFunc(SEARCH, [DYN], DYN, (value) => {
      const size = sizeOf(value);
      if (typeof value !== "string") spend(size);
      else if (size > LONG_TEXT) spend(size * SEARCH_WEIGHT);
      return value;
    }),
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

/** Charges each turn of a loop, and whatever searches a text or a list, or builds a longer one. */
function meter(expr: Expr): void {
  childrenOf(expr).forEach(meter);
  const kind = expr.exprKind;
  if (kind.case === "comprehensionExpr" && kind.value.loopCondition) wrap(kind.value.loopCondition, SPEND);
  if (kind.case !== "callExpr") return;
  const { function: name, target, args } = kind.value;
  const searched = name === "@in" ? args[1] : /^(?:contains|indexOf|lastIndexOf)$/.test(name) && target;
  if (searched) wrap(searched, SEARCH);
  const gathers = name === "_+_" && chainOf(args[0])?.[0]?.startsWith("@");
  if (!gathers && /^(?:_\+_|split|lowerAscii|upperAscii|substring|trim)$/.test(name)) wrap(expr, SPEND);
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
