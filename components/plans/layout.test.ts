import fc from "fast-check";
import { expect, test } from "vitest";
import { boxOf, columnsBetween, neighbourOf, placeSteps, routeOf, sizeOf } from "./layout";

const SCALE = { width: 200, height: 70, gapX: 40, gapY: 16 };
const stepsOf = (needs) => needs.map((needed, id) => ({ id: String(id), needs: needed.map(String) }));
const DIAMOND = stepsOf([[], [0], [0], [1, 2]]);

test("a diamond takes three columns, and a chain stays level", () => {
  expect(placeSteps(DIAMOND, 6).cells.map(({ column, row }) => [column, row])).toEqual([
    [0, 0],
    [1, 0],
    [1, 1],
    [2, 0],
  ]);
  expect(placeSteps(stepsOf([[], [], [1], [2]]), 6).cells.map(({ row }) => row)).toEqual([0, 1, 1, 1]);
});

test("a thousand steps side by side fold into columns, and a thousand in a chain take one row", () => {
  const thousand = (needsOf) => stepsOf(Array.from({ length: 1000 }, (_none, step) => needsOf(step)));
  const [wide, long] = [thousand(() => []), thousand((step) => (step ? [step - 1] : []))];
  expect(placeSteps(wide, 8)).toMatchObject({ rows: 8, columns: 125 });
  expect(placeSteps(long, 8)).toMatchObject({ rows: 1, columns: 1000 });
  expect(columnsBetween(2400, 3400, SCALE)).toEqual([10, 14]);
});

test("in any plan, steps keep apart and in bounds, and edges run rightwards and touch no other step", () => {
  const plans = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 30, size: "max" })
    .map((all) =>
      stepsOf(all.map((picks, step) => (step ? picks.map((pick) => pick % step) : []))).reverse(),
    );
  fc.assert(
    fc.property(plans, fc.integer({ min: 1, max: 6 }), (steps, maxRows) => {
      const grid = placeSteps(steps, maxRows);
      const boxes = grid.cells.map((cell) => boxOf(cell, SCALE));
      const { width, height } = sizeOf(grid, SCALE);
      expect(new Set(boxes.map(({ x, y }) => `${x} ${y}`)).size).toBe(steps.length);
      expect(boxes.filter((box) => box.x + box.width > width || box.y + box.height > height)).toEqual([]);
      const stretches = grid.edges.flatMap(([from, to]) => {
        const route = routeOf(grid.cells[from], grid.cells[to], SCALE);
        return route.slice(1).map((end, index) => [route[index], end]);
      });
      const touches = ([start, end], box) =>
        start.x < box.x + box.width &&
        end.x > box.x &&
        Math.min(start.y, end.y) <= box.y + box.height &&
        Math.max(start.y, end.y) >= box.y;
      expect(stretches.filter(([start, end]) => start.x >= end.x)).toEqual([]);
      expect(stretches.filter((stretch) => boxes.some((box) => touches(stretch, box)))).toEqual([]);
    }),
  );
});

test("arrows lead to the nearest step, and nowhere at an edge", () => {
  const grid = placeSteps(DIAMOND, 6);
  expect(neighbourOf(grid, 0, { column: 1, row: 0 })).toBe(1);
  expect(neighbourOf(grid, 1, { column: 0, row: 1 })).toBe(2);
  expect(neighbourOf(grid, 2, { column: 1, row: 0 })).toBe(3);
  expect(neighbourOf(grid, 1, { column: 0, row: -1 })).toBeUndefined();
  expect(neighbourOf(grid, 0, { column: -1, row: 0 })).toBeUndefined();
});
