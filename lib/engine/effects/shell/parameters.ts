import type { ParameterDefaultOperation, ParameterExpansionPart, Word } from "unbash";
import { DOUBT, excerpt, hasUnknown, hasWildcard, isLiteral, SECRET, STAR, TOKEN, UNKNOWN } from "../marks";
import type { Frame } from "./frame";
import { valuesOf } from "./variables";

type Expand = (word: Word) => string;

/** The values of `${…}`. An operator that cannot be applied exactly gives an unknown one. */
export function expandParameter(
  part: ParameterExpansionPart,
  frame: Frame,
  expand: Expand,
): readonly string[] {
  const { operation } = part;
  // The parser does not look inside an operator that it does not know, such as one of zsh's.
  if (operation?.type === "Unknown" && /\$\(|`/.test(part.text)) {
    frame.analysis.effects.unknown("unreadable", `expand ${excerpt(part.text)}, which is not understood`);
  }
  const values = selectElements(valuesOf(part.parameter, frame), part, expand);
  frame.analysis.budget.countChars(values.reduce((total, value) => total + value.length + 1, 0));
  if (operation?.type === "Default" && !part.prefix)
    return applyDefault(part.parameter, values, operation, frame, expand);
  const operands = operandsOf(part).map(expand);
  if (part.prefix) return [part.prefix === "#" ? TOKEN : UNKNOWN];
  if (!operation) return values;
  const [pattern = "", replacement = ""] = operands;
  return values.map((value) => {
    if (operation.type === "Remove") return removeAffix(value, operation.operator, pattern);
    const isPlain = pattern !== "" && isLiteral(pattern) && value.includes(pattern);
    if (
      operation.type !== "Replace" ||
      !isPlain ||
      (operation.operator.length > 1 && operation.operator !== "//")
    )
      return UNKNOWN;
    if (operation.operator === "/") return value.replace(pattern, () => replacement);
    const pieces = value.split(pattern);
    frame.analysis.budget.countChars(pieces.length * replacement.length);
    return pieces.join(replacement);
  });
}

function selectElements(
  values: readonly string[],
  part: ParameterExpansionPart,
  expand: Expand,
): readonly string[] {
  if (part.parameter === "@" || part.parameter === "*") return values;
  if (part.index?.text === "@" || part.index?.text === "*") return values;
  const index = part.index ? expand(part.index) : "0";
  return [/^\d+$/.test(index) ? (values[Number(index)] ?? UNKNOWN) : UNKNOWN];
}

function operandsOf({ operation }: ParameterExpansionPart): Word[] {
  if (!operation) return [];
  if (operation.type === "Replace") return [operation.pattern, operation.replacement];
  if (operation.type === "Slice")
    return operation.length ? [operation.offset, operation.length] : [operation.offset];
  return "operand" in operation && operation.operand ? [operation.operand] : [];
}

function applyDefault(
  name: string,
  values: readonly string[],
  { operator, operand }: ParameterDefaultOperation,
  frame: Frame,
  expand: Expand,
): readonly string[] {
  const fallback = expand(operand);
  const value = values.join("");
  if (operator.endsWith("?")) return values;
  if (operator.endsWith("+")) return [value === "" ? "" : hasUnknown(value) ? fallback + DOUBT : fallback];
  const isInherited = value === UNKNOWN && !frame.scope.get(name);
  if (value === SECRET || (value !== "" && !isInherited) || (isInherited && fallback === "")) return values;
  const result = [isInherited || !operator.startsWith(":") ? fallback + DOUBT : fallback];
  if (operator.endsWith("=")) frame.scope.assign(name, result);
  return result;
}

/** `${name%suffix}` and its kin, for a literal pattern with at most a star at its far end. */
function removeAffix(value: string, operator: string, pattern: string): string {
  const fromStart = operator.startsWith("#");
  const starred = fromStart ? pattern.startsWith(STAR) : pattern.endsWith(STAR);
  const literal = !starred ? pattern : fromStart ? pattern.slice(1) : pattern.slice(0, -1);
  if (hasUnknown(value) || !isLiteral(literal)) return UNKNOWN;
  if (!starred) {
    if (fromStart) return value.startsWith(literal) ? value.slice(literal.length) : value;
    return value.endsWith(literal) ? value.slice(0, value.length - literal.length) : value;
  }
  const at = fromStart === (operator.length === 2) ? value.lastIndexOf(literal) : value.indexOf(literal);
  if (at < 0) return hasWildcard(value) ? value + DOUBT : value;
  return fromStart ? value.slice(at + literal.length) : value.slice(0, at);
}
