import { expect, it } from "vitest";
import { LogOutline } from "./log-outline";
import { toSteps } from "./steps";

function fold(...events) {
  const views = events.map(([ms, type, facts, readable = true], index) => ({
    seq: index + 1,
    time: new Date(ms).toISOString(),
    type,
    facts,
    content: {},
    readable,
  }));
  const log = new LogOutline();
  for (const view of views) log.add({ ...view, payload: JSON.stringify(view.facts) });
  return {
    log,
    steps: log.entries.flatMap(({ seqs, time }) =>
      toSteps(
        seqs.map((seq) => views[seq - 1]),
        time,
      ),
    ),
  };
}

it("folds a held action, its approval and its result into one", () => {
  const { log, steps } = fold(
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
  expect(log.actions.get("a").standing).toBe("held");
});

it("shows any other event as a note, even one that names an action", () => {
  const { steps } = fold(
    [0, "action.decided", { actionId: "a", decision: "allow" }],
    [1, "later.release", { actionId: "a" }],
  );
  expect(steps.map(({ kind }) => kind)).toEqual(["action", "note"]);
});

it("shows a damaged event as a note, whatever it claims to be", () => {
  const { steps } = fold(
    [0, "action.decided", { actionId: "a" }, false],
    [1, "action.decided", { actionId: "b", decision: "allow" }],
    [2, "action.finished", { actionId: "b" }, false],
  );
  expect(steps.map(({ kind }) => kind)).toEqual(["note", "action", "note"]);
});
