import clsx from "clsx";
import { useEffect, useEffectEvent, useMemo, useRef, useState, type ReactNode } from "react";
import { TONES } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import type { DrawnStep } from "./drawn-step";
import {
  boxOf,
  columnsBetween,
  neighbourOf,
  pathThrough,
  placeSteps,
  routeOf,
  sizeOf,
  type Cell,
  type Grid,
  type Scale,
} from "./layout";
import { UNSANDBOXED } from "./looks";
import { StepMarks } from "./step-marks";

const DENSITIES = {
  cards: { maxRows: 5, scale: { width: 216, height: 92, gapX: 48, gapY: 16 } },
  dots: { maxRows: 16, scale: { width: 24, height: 24, gapX: 16, gapY: 8 } },
};

/** Only the columns within this many pixels of the scroll position are drawn. The page is narrower. */
const DRAWN = { before: 600, after: 1800, every: 300 };
/** Many edges are drawn faintly, and very many not at all. The chosen step's always stand out. */
const MOST_EDGES = { bold: 150, drawn: 2500 };

const ARROWS: Record<string, Cell | undefined> = {
  ArrowLeft: { column: -1, row: 0 },
  ArrowRight: { column: 1, row: 0 },
  ArrowUp: { column: 0, row: -1 },
  ArrowDown: { column: 0, row: 1 },
};

const BORDERS = {
  neutral: "border-line-strong",
  accent: "border-accent-solid",
  good: "border-line-strong",
  warn: "border-warn-solid",
  bad: "border-bad-solid",
};

function pathOf({ cells }: Grid, edges: Grid["edges"], scale: Scale): string {
  return edges
    .map(([from, to]) => pathThrough(routeOf(cells[from] as Cell, cells[to] as Cell, scale)))
    .join("");
}

function describe({ id, title, look, ownership, note, needs, hasLease, unsandboxed }: DrawnStep): string {
  return [
    `${title ?? id}: ${look.label}`,
    ownership,
    hasLease && "It holds its lease",
    unsandboxed && UNSANDBOXED.label,
    needs.length > 0 && `It needs ${needs.length > 5 ? `${needs.length} steps` : needs.join(", ")}`,
    note,
  ]
    .filter(Boolean)
    .join(". ");
}

function StepCard({ step }: { step: DrawnStep }): ReactNode {
  return (
    <>
      <span className="truncate text-sm font-medium">
        <Exact text={step.title ?? step.id} />
      </span>
      <StepMarks step={step} brief />
      <span className="text-muted mt-0.5 truncate text-xs">{step.ownership}</span>
      <span className="truncate text-xs">{step.note}</span>
    </>
  );
}

interface Props {
  steps: readonly DrawnStep[];
  density: keyof typeof DENSITIES;
  chosenId: string | undefined;
  onChoose: (id: string | undefined) => void;
}

/** One stop for the Tab key, within which the arrows move. */
export function StepGraph({ steps, density, chosenId, onChoose }: Props): ReactNode {
  const { maxRows, scale } = DENSITIES[density];
  const grid = useMemo(() => placeSteps(steps, maxRows), [steps, maxRows]);
  const chosen = steps.findIndex(({ id }) => id === chosenId);
  const frame = useRef<HTMLDivElement>(null);
  const takesFocus = useRef(false);
  const [left, setLeft] = useState(0);

  const reveal = useEffectEvent(() => {
    const [element, cell] = [frame.current, grid.cells[chosen]];
    if (!element || !cell) return;
    const { x, width } = boxOf(cell, scale);
    if (x < element.scrollLeft || x + width > element.scrollLeft + element.clientWidth)
      element.scrollLeft = x - (element.clientWidth - width) / 2;
    if (takesFocus.current) element.querySelector<HTMLElement>("[aria-pressed=true]")?.focus();
    takesFocus.current = false;
  });
  useEffect(() => reveal(), [chosen, density]);

  const [first, last] = columnsBetween(left - DRAWN.before, left + DRAWN.after, scale);
  const columnOf = (step: number): number => grid.cells[step]?.column ?? 0;
  const inSight = grid.edges.filter(([from, to]) => columnOf(from) <= last && columnOf(to) >= first);
  const size = sizeOf(grid, scale);
  const tabStop = chosen >= 0 ? chosen : grid.cells.findIndex(({ column }) => column === 0);

  return (
    <div
      ref={frame}
      role="group"
      aria-label="Graph of the steps. Each stands to the right of those that it needs."
      className="bg-sunken overflow-x-auto"
      onScroll={({ currentTarget }) =>
        setLeft(Math.round(currentTarget.scrollLeft / DRAWN.every) * DRAWN.every)
      }
    >
      <div className="relative mx-auto" style={size}>
        <svg aria-hidden {...size} className="absolute inset-0 fill-none stroke-[1.5]">
          {inSight.length <= MOST_EDGES.drawn && (
            <path
              className={inSight.length > MOST_EDGES.bold ? "stroke-line" : "stroke-muted/60"}
              d={pathOf(grid, inSight, scale)}
            />
          )}
          <path
            className="stroke-accent stroke-[2.5]"
            d={pathOf(
              grid,
              inSight.filter((ends) => ends.includes(chosen)),
              scale,
            )}
          />
        </svg>
        {steps.map((step, position) => {
          const cell = grid.cells[position] as Cell;
          if (position !== tabStop && (cell.column < first || cell.column > last)) return null;
          const { x, y, width, height } = boxOf(cell, scale);
          const { tone = "neutral", icon: Icon } = step.look;
          const description = describe(step);
          return (
            <button
              key={step.id}
              type="button"
              aria-label={description}
              title={description}
              aria-pressed={position === chosen}
              tabIndex={position === tabStop ? 0 : -1}
              style={{ left: x, top: y, width, height }}
              className={clsx(
                "aria-pressed:ring-accent absolute rounded-md border aria-pressed:ring-2",
                BORDERS[tone],
                density === "cards"
                  ? "bg-surface hover:bg-hover flex flex-col px-2.5 py-1.5 text-left shadow-xs *:max-w-full"
                  : ["grid place-items-center", TONES[tone]],
              )}
              onClick={() => onChoose(position === chosen ? undefined : step.id)}
              onKeyDown={(event) => {
                const toward = ARROWS[event.key];
                if (!toward || event.altKey || event.metaKey) return;
                event.preventDefault();
                const next = steps[neighbourOf(grid, position, toward) ?? -1];
                takesFocus.current = next !== undefined;
                if (next) onChoose(next.id);
              }}
            >
              {density === "cards" ? (
                <StepCard step={step} />
              ) : (
                Icon && <Icon className="size-3.5" aria-hidden />
              )}
            </button>
          );
        })}
      </div>
    </div>
  );
}
