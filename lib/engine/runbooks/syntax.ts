import type { SyntaxNode } from "unbash";
import { Budget } from "../effects/shell/limits";
import { parseWithinLimits } from "../effects/shell/parse";

const isNode = (value: object): value is SyntaxNode => "type" in value;

/** Every node at or below `tree`, outermost first. */
export function nodesIn(tree: unknown): SyntaxNode[] {
  if (typeof tree !== "object" || tree === null) return [];
  // Some members are worked out only on demand, and so are not the node's own.
  const members: unknown = "toJSON" in tree ? (tree as { toJSON(): unknown }).toJSON() : tree;
  const below = Object.values(members as object).flatMap(nodesIn);
  return isNode(tree) ? [tree, ...below] : below;
}

/** Throws if it is past the limits on reading a command. */
export const nodesOfScript = (script: string): SyntaxNode[] =>
  nodesIn(parseWithinLimits(script, new Budget()));

/** The variables that this one node reads. */
export function variablesOf(node: SyntaxNode): string[] {
  if (node.type === "SimpleExpansion") return [node.text.slice(1)];
  if (node.type === "ParameterExpansion") return [node.parameter];
  return node.type === "ArithmeticWord" ? (node.value.match(/(?<![\w#])[A-Za-z_]\w*/g) ?? []) : [];
}

/** All that may be a variable or a function of the runbook's. A trap's handler is text, so that is read too. */
export function namesIn(script: string): { variables: string[]; calls: string[] } {
  const nodes = nodesOfScript(script).flatMap((node) =>
    node.type === "Command" && node.name?.value === "trap" && node.args[0]?.type === "Word"
      ? nodesOfScript(node.args[0].value)
      : node,
  );
  return {
    variables: nodes.flatMap(variablesOf),
    calls: nodes.flatMap((node) => (node.type === "Command" ? (node.name?.value ?? []) : [])),
  };
}
