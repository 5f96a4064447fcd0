import type { KeyboardEvent } from "react";
import type { StepPage } from "./use-window";

export type Move = "next" | "previous" | "first" | "last";

const MOVES = new Map<string, Move>([
  ["ArrowDown", "next"],
  ["j", "next"],
  ["ArrowUp", "previous"],
  ["k", "previous"],
  ["Home", "first"],
  ["End", "last"],
]);

/** Takes a key that steps, and keeps the page from scrolling by it. */
export function takeMove(event: KeyboardEvent): Move | undefined {
  const move = event.altKey || event.ctrlKey || event.metaKey ? undefined : MOVES.get(event.key);
  if (move) event.preventDefault();
  return move;
}

/** The key of the step that a move leads to, which may lie outside the window. Nothing at either end of the run. */
export function stepAfterMove(page: StepPage, from: string | undefined, move: Move): string | undefined {
  const { items, stepBefore, nextCursor } = page;
  if (move === "first") return stepBefore === null ? items[0]?.key : move;
  if (move === "last") return nextCursor === null ? items.at(-1)?.key : move;
  if (from === undefined) return items[0]?.key;
  const index = items.findIndex(({ key }) => key === from);
  if (index < 0) return undefined;
  return (
    (move === "next" ? (items[index + 1]?.key ?? nextCursor) : (items[index - 1]?.key ?? stepBefore)) ??
    undefined
  );
}
