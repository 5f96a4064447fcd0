import { expect, it } from "vitest";
import { counted, formatDuration, formatRelative } from "./words";

it.each([
  [-5, "0 ms"],
  [999, "999 ms"],
  [119_999, "119 s"],
  [120_000, "2 min"],
  [90 * 60_000, "90 min"],
  [86_400_000 - 1, "23 h"],
  [7 * 86_400_000, "7 d"],
])("writes %d ms as %s", (ms, text) => expect(formatDuration(ms)).toBe(text));

it("tells the past from the future", () => {
  expect([30_000, 0, -60_000, -300_000].map((time) => formatRelative(time, 0))).toEqual([
    "in 30 s",
    "just now",
    "just now",
    "5 min ago",
  ]);
});

it("counts", () =>
  expect([counted(1, "event"), counted(1200, "event")]).toEqual(["1 event", "1,200 events"]));
