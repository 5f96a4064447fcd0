import { parse } from "@bufbuild/cel";
import { LRUCache } from "lru-cache";
import { checkNames } from "./check-names";
import { compileEvaluator, FUNCTION_NAMES, type Answer } from "./evaluator";
import { needlesOf, type Needles } from "./needles";
import { compileShortcut } from "./shortcut";
import type { Subject } from "./subject";
import { canonicalForm } from "./syntax";

export interface Condition {
  /** False only where `evaluate` would be, and far quicker. */
  mayHold(subject: Subject): boolean;
  evaluate(subject: Subject): Answer;
  needles: Needles;
  /** The variables, fields and methods that it names. */
  names: ReadonlySet<string>;
  windows: ReadonlySet<string>;
  /** Equal for conditions that are plainly the same. */
  form: string;
}

export interface Compilation {
  /** Absent when a remark is an error. */
  condition?: Condition;
  remarks: { severity: "error" | "warning"; message: string; offset: number }[];
}

/** The parser's own message lists every token that might have come next. */
function syntaxRemark(source: string, fault: unknown): Compilation["remarks"][number] {
  const { location } = fault as { location?: { start?: { offset?: number } } };
  const offset = location?.start?.offset ?? 0;
  const rest = source.slice(offset).trim().split("\n")[0] ?? "";
  const hint = /^=[^=]/.test(rest)
    ? " Compare with ==."
    : /^(and|or)\b/i.test(rest)
      ? " Join with && or ||."
      : "";
  const where = rest
    ? `from “${rest.slice(0, 40)}” on. A bracket or a quote may be missing.`
    : "as it ends too soon.";
  const message = fault instanceof RangeError ? "It is nested too deeply." : `It is not valid CEL, ${where}`;
  return { severity: "error", message: hint ? `It is not valid CEL.${hint}` : message, offset };
}

function compile(source: string): Compilation {
  try {
    const { expr, sourceInfo } = parse(source);
    if (!expr) throw new Error("nothing was parsed");
    const { names, windows, presenceTests, ...usage } = checkNames(expr, FUNCTION_NAMES);
    const remarks = usage.remarks.map(({ expr: { id }, ...remark }) => ({
      ...remark,
      offset: sourceInfo?.positions[String(id)] ?? 0,
    }));
    if (remarks.some(({ severity }) => severity === "error")) return { remarks };
    const [form, needles, mayHold] = [canonicalForm(expr), needlesOf(expr), compileShortcut(expr)];
    const evaluate = compileEvaluator(expr, presenceTests);
    return { remarks, condition: { mayHold, evaluate, needles, names, windows, form } };
  } catch (fault) {
    return { remarks: [syntaxRemark(source, fault)] };
  }
}

/** Successive versions of a model share nearly all their conditions. */
const compiled = new LRUCache<string, Compilation>({
  maxSize: 2_000_000,
  sizeCalculation: (_compilation, source) => source.length + 1,
  memoMethod: (source) => compile(source),
});

export function compileCondition(source: string): Compilation {
  return compiled.memo(source);
}
