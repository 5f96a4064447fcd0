import type { parse } from "@bufbuild/cel";

export type Expr = NonNullable<ReturnType<typeof parse>["expr"]>;
type Kind<Case> = Extract<Expr["exprKind"], { case: Case }>["value"];
export type CallExpr = Kind<"callExpr">;
export type Loop = Kind<"comprehensionExpr">;

export function textOf(expr: Expr | undefined): string | undefined {
  const constant = expr?.exprKind.case === "constExpr" ? expr.exprKind.value.constantKind : undefined;
  return constant?.case === "stringValue" ? constant.value : undefined;
}

/** For a list of nothing but written-out texts. */
export function textsOf(expr: Expr | undefined): string[] | undefined {
  const texts = expr?.exprKind.case === "listExpr" ? expr.exprKind.value.elements.map(textOf) : undefined;
  return texts?.every((text) => text !== undefined) ? texts : undefined;
}

/** The names in `a.b.c`. */
export function chainOf(expr: Expr | undefined): string[] | undefined {
  const kind = expr?.exprKind;
  if (kind?.case === "identExpr") return [kind.value.name];
  const start = kind?.case === "selectExpr" && !kind.value.testOnly && chainOf(kind.value.operand);
  return start ? [...start, kind.value.field] : undefined;
}

/** For `effects.exists(variable, body)`, which is the one loop whose step is `so_far || body`. */
export function effectLoopOf({ exprKind: kind }: Expr): { variable: string; body: Expr } | undefined {
  if (kind.case !== "comprehensionExpr" || chainOf(kind.value.iterRange)?.join() !== "effects")
    return undefined;
  const step = kind.value.loopStep?.exprKind;
  const body = step?.case === "callExpr" && step.value.function === "_||_" ? step.value.args[1] : undefined;
  return body && { variable: kind.value.iterVar, body };
}

export function childrenOf({ exprKind: kind }: Expr): Expr[] {
  const present = (...parts: (Expr | undefined)[]): Expr[] => parts.filter((part) => part !== undefined);
  switch (kind.case) {
    case "selectExpr":
      return present(kind.value.operand);
    case "callExpr":
      return present(kind.value.target, ...kind.value.args);
    case "listExpr":
      return kind.value.elements;
    case "structExpr":
      return kind.value.entries.flatMap(({ keyKind, value }) =>
        present(keyKind.case === "mapKey" ? keyKind.value : undefined, value),
      );
    case "comprehensionExpr": {
      const { iterRange, accuInit, loopCondition, loopStep, result } = kind.value;
      return present(iterRange, accuInit, loopCondition, loopStep, result);
    }
    default:
      return [];
  }
}

/** The operands of `a && b && c`, however they are bracketed. */
function operandsOf(expr: Expr, operator: string): Expr[] {
  const isSame = expr.exprKind.case === "callExpr" && expr.exprKind.value.function === operator;
  return isSame ? childrenOf(expr).flatMap((child) => operandsOf(child, operator)) : [expr];
}

/** The same for two conditions that differ only in layout, quotes, variables' names and the order of operands. */
export function canonicalForm(expr: Expr, bound: readonly string[] = []): string {
  const kind = expr.exprKind;
  const operator = kind.case === "callExpr" ? kind.value.function : "";
  const isLogical = operator === "_&&_" || operator === "_||_";
  const inner = kind.case === "comprehensionExpr" ? [...bound, kind.value.iterVar] : bound;
  const parts = (isLogical ? operandsOf(expr, operator) : childrenOf(expr)).map((child, index) =>
    canonicalForm(child, index === 0 ? bound : inner),
  );
  if (isLogical || operator === "_==_" || operator === "_!=_") parts.sort();
  switch (kind.case) {
    case "identExpr":
      return bound.includes(kind.value.name) ? `$${bound.lastIndexOf(kind.value.name)}` : kind.value.name;
    case "constExpr":
      return JSON.stringify(kind.value.constantKind, (_key, value: unknown) =>
        typeof value === "bigint" ? String(value) : value,
      );
    case "selectExpr":
      return `${parts.join()}${kind.value.testOnly ? "?" : "."}${kind.value.field}`;
    default:
      return `${operator || kind.case}(${parts.join()})`;
  }
}
