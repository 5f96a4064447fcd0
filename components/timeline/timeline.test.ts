import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { layOutBars, MAX_IDLE_MS } from "./bars";
import { MAX_BUCKETS, toBuckets } from "./buckets";
import { standingOf, toSteps } from "./steps";

const stepsOf = (...events) =>
  toSteps(
    events.map(([ms, type, facts, readable = true], index) => ({
      seq: index + 1,
      time: new Date(ms).toISOString(),
      type,
      facts,
      content: {},
      readable,
    })),
  );
const ran = (actionId, from, to) => [
  [from, "action.decided", { actionId, decision: "allow" }],
  [to, "action.finished", { actionId, ok: true }],
];

describe("steps", () => {
  it("folds a held action, its approval and its result into one", () => {
    const steps = stepsOf(
      [0, "action.decided", { actionId: "a", approvalId: "p", decision: "ask" }],
      [0, "approval.requested", { actionId: "a", approvalId: "p" }],
      [5, "intent.halted", {}],
      [9, "approval.voted", { approvalId: "p" }],
      [9, "action.settled", { actionId: "a", decision: "allow" }],
      [12, "action.finished", { actionId: "a", ok: false }],
    );
    expect(steps.map(({ kind }) => kind)).toEqual(["action", "note"]);
    expect(steps[0]).toMatchObject({
      result: { ok: false },
      stretches: [
        { kind: "waiting", from: 0, to: 9 },
        { kind: "running", from: 9, to: 12 },
      ],
    });
    expect(standingOf(steps[0])).toBe("held");
  });

  it("shows a damaged event as a note, whatever it claims to be", () => {
    expect(stepsOf([0, "action.decided", {}, false])).toMatchObject([{ kind: "note" }]);
  });
});

describe("bars", () => {
  it("keeps running time to scale and compresses an idle hour", () => {
    const [[first], [second]] = layOutBars(stepsOf(...ran("a", 0, 1000), ...ran("b", 3_600_000, 3_603_000)));
    const length = 4000 + MAX_IDLE_MS;
    expect(first).toEqual({ kind: "running", left: 0, width: 1000 / length });
    expect(second.left).toBeCloseTo((1000 + MAX_IDLE_MS) / length);
    expect(second.width).toBeCloseTo(3000 / length);
  });

  it("stays within the track, even when the clock went back", () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(1e7), fc.nat(1e7))), (runs) => {
        for (const { left, width } of layOutBars(
          stepsOf(...runs.flatMap(([from, to], id) => ran(`a${id}`, from, to))),
        ).flat()) {
          expect(Math.min(left, width)).toBeGreaterThanOrEqual(0);
          expect(left + width).toBeLessThanOrEqual(1 + 1e-9);
        }
      }),
    );
  });
});

describe("buckets", () => {
  it("counts every action once, in a bounded number of buckets", () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 1e10 })), (times) => {
        const { buckets } = toBuckets(
          stepsOf(
            ...times.map((time, id) => [time, "action.decided", { actionId: `a${id}`, decision: "deny" }]),
          ),
        );
        expect(buckets.length).toBeLessThanOrEqual(MAX_BUCKETS);
        expect(buckets.reduce((sum, { denied }) => sum + denied, 0)).toBe(times.length);
      }),
    );
  });
});
