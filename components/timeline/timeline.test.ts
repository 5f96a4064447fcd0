import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { layOutBars, MAX_IDLE_MS } from "./bars";
import { stepAfterMove } from "./moves";
import { parentsToName } from "./span-parents";

const ran = (from, to, kind = "running") => ({ time: from, stretches: [{ kind, from, to }] });

describe("bars", () => {
  it("keeps running time to scale and compresses an idle hour, also within a span", () => {
    const [[whole], [first], [second]] = layOutBars([
      ran(0, 3_603_000, "enclosing"),
      ran(0, 1000),
      ran(3_600_000, 3_603_000),
    ]);
    const length = 4000 + MAX_IDLE_MS;
    expect(whole).toEqual({ kind: "enclosing", left: 0, width: 1 });
    expect(first).toEqual({ kind: "running", left: 0, width: 1000 / length });
    expect(second.left).toBeCloseTo((1000 + MAX_IDLE_MS) / length);
    expect(second.width).toBeCloseTo(3000 / length);
  });

  it("stays within the track, in whatever order steps ran", () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(1e7), fc.nat(1e7))), (runs) => {
        for (const { left, width } of layOutBars(runs.map(([from, ms]) => ran(from, from + ms))).flat()) {
          expect(Math.min(left, width)).toBeGreaterThanOrEqual(0);
          expect(left + width).toBeLessThanOrEqual(1 + 1e-9);
        }
      }),
    );
  });
});

it("names a span's parent only where the indentation would suggest another", () => {
  const span = (key, depth, parent?) => ({ kind: "span", key, depth, parent: parent && { key: parent } });
  const steps = [
    span("a", 0),
    span("a1", 1, "a"),
    { kind: "action" },
    span("a2", 1, "a"),
    span("b", 0),
    span("a3", 1, "a"),
  ];
  expect([...parentsToName(steps)]).toEqual(["a3"]);
});

it("steps across a window's edges, and stops at the run's", () => {
  const page = { items: [{ key: "b" }, { key: "c" }], stepBefore: "a", nextCursor: null };
  const moves = [
    ["b", "previous"],
    ["b", "next"],
    ["c", "next"],
    ["c", "first"],
    ["b", "last"],
  ];
  expect(moves.map(([from, move]) => stepAfterMove(page, from, move))).toEqual([
    "a",
    "c",
    undefined,
    "first",
    "c",
  ]);
});
