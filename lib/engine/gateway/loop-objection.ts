import { clip } from "../capture/prose";
import { describeLoop, isBlocked, WAY_OUT, type BlockedAt, type Loop } from "../loops/find-loop";
import type { HistoryLoop } from "./history-loop";
import type { Objection } from "./objection";
import { argumentsOf } from "./steps";

const QUOTED_CHARS = 200;

const cut = (text: string): string => clip(text, QUOTED_CHARS);

const ruleFor = (loop: Loop, blockedAt: BlockedAt): Objection["rule"] =>
  isBlocked(loop, blockedAt) ? "loop.blocked" : "loop.repeating";

function objectToCalls({ loop, turn, name }: HistoryLoop, blockedAt: BlockedAt): Objection {
  const call = `The call to “${cut(name)}”`;
  const given = argumentsOf(turn);
  return {
    rule: ruleFor(loop, blockedAt),
    message: describeLoop(loop, call),
    told: `This is a loop. ${describeLoop(loop, given ? `${call} with ${cut(given)}` : call)} ${WAY_OUT}`,
  };
}

function objectToRequests(loop: Loop, blockedAt: BlockedAt): Objection {
  const message =
    loop.kind === "failure"
      ? describeLoop(loop, "The same request")
      : loop.length === 1
        ? `The same request has been sent and answered ${loop.times} times in a row.`
        : `The same ${loop.length} requests have been sent and answered in turn ${loop.times} times.`;
  return { rule: ruleFor(loop, blockedAt), message, told: `This is a loop. ${message} ${WAY_OUT}` };
}

/** A loop that blocks comes before one that is only flagged. */
export function objectToLoops(
  calls: HistoryLoop | undefined,
  requests: Loop | undefined,
  blockedAt: BlockedAt,
): Objection | undefined {
  const both = [calls && objectToCalls(calls, blockedAt), requests && objectToRequests(requests, blockedAt)];
  return both.find((each) => each?.rule === "loop.blocked") ?? both.find(Boolean);
}
