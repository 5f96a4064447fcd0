import { graphOf } from "@/lib/engine/plans/graph";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Cell {
  column: number;
  row: number;
}

export interface Grid {
  /** By each step's position. A step stands to the right of all that it needs. */
  cells: Cell[];
  columns: number;
  rows: number;
  /** Positions: the step that is needed, then the one that needs it. */
  edges: [number, number][];
}

/** In pixels. The gaps are also the margins. */
export interface Scale {
  width: number;
  height: number;
  gapX: number;
  gapY: number;
}

/** Each step's layer is the length of the longest chain that leads to it. */
function layersOf(order: readonly number[], needs: readonly number[][]): number[][] {
  const [depths, layers]: [number[], number[][]] = [[], []];
  for (const step of order) {
    const depth = (needs[step] ?? []).reduce((most, needed) => Math.max(most, (depths[needed] ?? 0) + 1), 0);
    depths[step] = depth;
    (layers[depth] ??= []).push(step);
  }
  return layers;
}

/** Puts each step level with those that it needs, where there is room. A layer over `maxRows` takes several columns. */
export function placeSteps(
  steps: readonly { id: string; needs: readonly string[] }[],
  maxRows: number,
): Grid {
  const { order, needs } = graphOf(steps);
  const layers = layersOf(order, needs);
  const rows = Math.min(maxRows, Math.max(0, ...layers.map(({ length }) => length)));
  const cells: Cell[] = [];
  const levelOf = (needed: readonly number[] = []): number =>
    needed.reduce((sum, other) => sum + (cells[other]?.row ?? 0), 0) / Math.max(1, needed.length);

  let column = 0;
  for (const layer of layers) {
    const sorted = layer
      .map((step) => ({ step, level: levelOf(needs[step]) }))
      .sort((a, b) => a.level - b.level || a.step - b.step);
    for (let start = 0; start < sorted.length; start += rows, column++) {
      const stack = sorted.slice(start, start + rows);
      let row = -1;
      for (const [index, { step, level }] of stack.entries()) {
        row = Math.max(row + 1, Math.min(Math.floor(level), rows - stack.length + index));
        cells[step] = { column, row };
      }
    }
  }
  const edges = needs.flatMap((needed, step) => needed.map((other): [number, number] => [other, step]));
  return { cells, columns: column, rows, edges };
}

export function boxOf({ column, row }: Cell, { width, height, gapX, gapY }: Scale): Box {
  return { x: gapX / 2 + column * (width + gapX), y: gapY + row * (height + gapY), width, height };
}

export function sizeOf({ columns, rows }: Grid, scale: Scale): Pick<Box, "width" | "height"> {
  const { width, height, gapX, gapY } = scale;
  return { width: columns * (width + gapX), height: gapY + rows * (height + gapY) };
}

export interface Point {
  x: number;
  y: number;
}

/** An edge that passes other columns runs between their rows, so that it never seems to touch another step. */
export function routeOf(from: Cell, to: Cell, scale: Scale): Point[] {
  const [source, target] = [boxOf(from, scale), boxOf(to, scale)];
  const start = { x: source.x + source.width, y: source.y + source.height / 2 };
  const end = { x: target.x, y: target.y + target.height / 2 };
  if (to.column === from.column + 1) return [start, end];
  const y = from.row < to.row ? target.y - scale.gapY / 2 : target.y + target.height + scale.gapY / 2;
  return [start, { x: start.x + scale.gapX, y }, { x: end.x - scale.gapX, y }, end];
}

/** SVG path data: level at each point, and curved between them. */
export function pathThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x} ${y}`;
      const middle = (last.x + x) / 2;
      return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`;
    })
    .join("");
}

/** The first and last columns of which any part lies between these two distances from the left. */
export function columnsBetween(left: number, right: number, { width, gapX }: Scale): [number, number] {
  return [Math.floor(left / (width + gapX)), Math.floor(right / (width + gapX))];
}

/** The step nearest to `from` in that direction: in its own column, or in the next one. */
export function neighbourOf({ cells }: Grid, from: number, toward: Cell): number | undefined {
  const { column = 0, row = 0 } = cells[from] ?? {};
  const distances = cells.map((cell) =>
    cell.column === column + toward.column && (toward.row === 0 || (cell.row - row) * toward.row > 0)
      ? Math.abs(cell.row - row)
      : Infinity,
  );
  const least = Math.min(...distances);
  return least === Infinity ? undefined : distances.indexOf(least);
}
