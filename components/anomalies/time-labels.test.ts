import { expect, test } from "vitest";
import { formatMoment, labelTimes } from "./time-labels";

const START = new Date(2026, 2, 3, 10, 15).getTime();
const spaced = (ms) => Array.from({ length: 26 }, (_none, index) => START + index * ms);

test.each([5, 1000, 20_000, 3_600_000])("points %i ms apart get six different labels", (ms) => {
  expect(new Set(labelTimes(spaced(ms)).values()).size).toBe(6);
});

test("labels are no finer than they need be, and one instant has one", () => {
  expect(labelTimes(spaced(3_600_000)).get(0)).toBe(formatMoment(START));
  expect(labelTimes(spaced(1000)).get(5)).toMatch(/^10.15.05$/);
  expect([...labelTimes(spaced(0))]).toEqual([[0, formatMoment(START)]]);
});
