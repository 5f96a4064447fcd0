import { membersOf, parseOrUndefined, textOf, type Members } from "../../engine/gateway/loose";
import { usageSchema } from "../../engine/gateway/usage";
import type { Standing } from "../../engine/replay/buckets";
import type { GatewayCall } from "../../engine/replay/count-usage";

/** A step that the log tells of, without its content. */
export interface LogEntry {
  kind: "action" | "model" | "note";
  key: string;
  seq: number;
  time: number;
  /** Of all its events. */
  seqs: number[];
}

export interface ActionEntry extends LogEntry {
  kind: "action";
  standing: Standing;
  /** It was held or denied, or would have been outside shadow mode. */
  stopped: boolean;
  /** Names the intent's terms at its first verdict. */
  stamp: string | undefined;
  onCopy: boolean;
}

export const isAction = (entry: { kind: string }): entry is ActionEntry => entry.kind === "action";

/** Files changed, as of the step at `stepSeq`. */
export type FileChange = { stepSeq: number } & ({ actionId: string } | { rollbackId: string });

const standingOf = (decision: unknown): Standing =>
  decision === "deny" ? "denied" : decision === "ask" ? "held" : "allowed";

/** Whatever else names an action, an escalation or an anomaly for one, is a step of its own. */
const isPartOfAction = (type: string): boolean =>
  /^(?:action|approval)\./.test(type) && type !== "approval.escalated";

/** The vote before a closing and the move after it already tell of it, and spans are steps themselves. */
const UNTOLD = ["approval.closed", "spans.reported"];

const TOLD_STEP_MOVES: unknown[] = ["done", "failed", "held", "retrying", "undoing"];

/** A plan's page has every move and record of its steps. Here they would drown the actions. */
function isPlanRoutine(type: string, { to, rollbackId }: Members): boolean {
  if (type === "step.moved") return !TOLD_STEP_MOVES.includes(to);
  if (type === "step.recorded") return rollbackId === undefined;
  return type === "plan.moved" && to === "sealed";
}

/** Folds an intent's events, oldest first, so that an action and its approval make one step. It reads only facts. */
export class LogOutline {
  lastSeq = 0;
  readonly entries: LogEntry[] = [];
  readonly calls: GatewayCall[] = [];
  readonly fileChanges: FileChange[] = [];
  /** The events of the intent itself. */
  readonly turns: { seq: number; type: string; facts: Members }[] = [];
  /** By its own id, and by its approval's. */
  readonly actions = new Map<unknown, ActionEntry>();
  private time = 0;

  add({ seq, time, type, payload }: { seq: number; time: string; type: string; payload: string }): void {
    const facts = membersOf(parseOrUndefined(payload));
    // A damaged row must neither stop the fold nor upset the order.
    this.time = Math.max(this.time, Date.parse(time) || 0);
    this.lastSeq = seq;
    const owner = isPartOfAction(type) ? this.actions.get(facts.actionId ?? facts.approvalId) : undefined;
    if (type === "action.decided" && typeof facts.actionId === "string") this.addAction(seq, facts);
    else if (owner) this.advance(owner, seq, type, facts);
    else if (!UNTOLD.includes(type) && !isPlanRoutine(type, facts)) this.addNote(seq, type, facts);
  }

  private addAction(seq: number, facts: Members): void {
    const standing = standingOf(facts.decision);
    const entry: ActionEntry = {
      kind: "action",
      key: String(seq),
      seq,
      time: this.time,
      seqs: [seq],
      standing,
      stopped: standing !== "allowed" || facts.wouldBe !== undefined,
      stamp: textOf(facts.intentStamp),
      onCopy: facts.purpose === "copy",
    };
    this.entries.push(entry);
    this.actions.set(facts.actionId, entry);
    if (facts.approvalId) this.actions.set(facts.approvalId, entry);
  }

  private advance(entry: ActionEntry, seq: number, type: string, facts: Members): void {
    entry.seqs.push(seq);
    if (type === "action.settled" && facts.decision === "deny") {
      entry.standing = "denied";
      entry.stopped = true;
    } else if (type === "action.changed") {
      // What ran on a copy reaches the workspace only at the step that applies it, which is the next event.
      this.fileChanges.push({
        stepSeq: entry.onCopy ? seq + 1 : entry.seq,
        actionId: String(facts.actionId),
      });
    }
  }

  private addNote(seq: number, type: string, facts: Members): void {
    const { time } = this;
    this.entries.push({
      kind: type.startsWith("model.") ? "model" : "note",
      key: String(seq),
      seq,
      time,
      seqs: [seq],
    });
    // The only record of a plan's step that comes this far is of its own undoing, which has no rollback events.
    if (type.startsWith("intent.")) this.turns.push({ seq, type, facts });
    else if (type === "rollback.finished" || type === "step.recorded")
      this.fileChanges.push({ stepSeq: seq, rollbackId: String(facts.rollbackId) });
    else if (type === "model.called") {
      const usd = typeof facts.usd === "number" ? facts.usd : undefined;
      this.calls.push({ time, usage: usageSchema.safeParse(facts.usage).data, usd });
    }
  }
}
