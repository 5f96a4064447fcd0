import { randomUUID } from "node:crypto";
import { LIMITS } from "../../engine/limits";
import { MCP_LIMITS } from "../../features/mcp/limits";
import { awaitDecision, explainRefusal } from "../hooks/program/await-decision";
import type { AnswerTo, Post } from "./guard";
import type { Heartbeat } from "./heartbeat";
import type { Members } from "./messages";

export interface ToolCall {
  tool: string;
  arguments: Members;
  meta: Members;
  toolId: string | undefined;
  continues: string | undefined;
}

export interface Waiting {
  heartbeat: Heartbeat | undefined;
  notify: (text: string) => void;
  /** Called if the call is held. It gives a signal that aborts when nobody waits any more. */
  onHeld(verdict: AnswerTo<"proposeToolCall">): AbortSignal;
}

/** Leave for one call. */
export interface Passage {
  actionId: string;
  /** A hook has it too, and reports its result. */
  twin: boolean;
  wasHeld: boolean;
  /** Its changes are looked at when its result is reported. */
  checkpointed: boolean;
  /** It carries on a loop, unless its result differs this time. */
  flagged: boolean;
}

/** Codex names its session. */
function clientSessionOf({ sessionId }: Members): string | undefined {
  const isName = typeof sessionId === "string" && /^[\x21-\x7e]+$/.test(sessionId);
  return isName && sessionId.length <= LIMITS.identifierChars ? sessionId : undefined;
}

/** Gives leave, or the reason for refusing it. Throws when Remit gives no verdict. */
export async function judgeCall(post: Post, call: ToolCall, waiting: Waiting): Promise<Passage | string> {
  const { guard, server, intentId, sessionId, workspaces, folders } = post;
  const { heartbeat } = waiting;
  const holdSeconds =
    post.holdSeconds ?? (heartbeat ? MCP_LIMITS.progressHoldSeconds : MCP_LIMITS.silentHoldSeconds);
  const until = process.uptime() + holdSeconds;
  const waiter = randomUUID();
  const { meta, ...asked } = call;
  const place = { intentId, sessionId, workspaces, folders, clientSessionId: clientSessionOf(meta) };
  const first = await guard("proposeToolCall", { server, waiter, holdSeconds, ...asked, ...place });
  const { id, twin } = first;
  let verdict: AnswerTo<"holdAction"> = first;

  if (first.decision === "ask") {
    const signal = waiting.onHeld(first);
    heartbeat?.start(`Waiting for a person to approve this call: ${first.approvalUrl}`, waiting.notify);
    const poll = (poll: { seconds: number; last: boolean }): Promise<typeof verdict> =>
      guard("holdAction", { id, waiter, ...poll }, signal);
    try {
      if (!signal.aborted) verdict = await awaitDecision({ poll, until, signal });
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      heartbeat?.stop();
    }
    // Says that nobody waits, so that the approval leaves the inbox. It may have come just now.
    if (signal.aborted && verdict.decision === "ask")
      verdict = await guard("holdAction", { id, waiter, seconds: 0, last: true });
  }
  if (verdict.decision !== "allow") return explainRefusal(verdict, holdSeconds);
  return {
    actionId: id,
    twin,
    wasHeld: verdict !== first,
    checkpointed: verdict.checkpoint === "taken",
    flagged: first.reasons.some(({ rule }) => rule.startsWith("loop.")),
  };
}
