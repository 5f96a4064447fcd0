// Waiting for a person, and telling the model what came of it. Hooks and the MCP firewall share this.
import type { Verdict } from "../../../features/decisions/verdict";
import { messageOf } from "../../../platform/errors";
import { HOOK_LIMITS } from "./hook-limits";

const POLL_SECONDS = 20;
const RETRY_MS = 500;

export type Answered = Pick<Verdict, "decision" | "reasons">;

export interface Wait {
  /** One `POST /actions/:id/hold`. What it throws has the HTTP `status`, if an answer came. */
  poll: (poll: { seconds: number; last: boolean }) => Promise<Answered>;
  /** In seconds from the start of this process. */
  until: number;
  signal?: AbortSignal;
}

/** Still `ask` when the time is up. It rides out a restart of the server. */
export async function awaitDecision({ poll, until, signal }: Wait): Promise<Answered> {
  let lostAt: number | undefined;
  for (;;) {
    const left = Math.max(until - process.uptime(), 0);
    const last = left <= POLL_SECONDS;
    try {
      const verdict = await poll({ seconds: Math.min(left, POLL_SECONDS), last });
      if (verdict.decision !== "ask" || last || signal?.aborted) return verdict;
      lostAt = undefined;
    } catch (error) {
      const { status = 500 } = error as { status?: number };
      if (status === 409)
        return {
          decision: "deny",
          reasons: [{ rule: "approval.used", decision: "deny", message: messageOf(error) }],
        };
      const now = process.uptime();
      lostAt ??= now;
      if (status < 500 || now - lostAt >= HOOK_LIMITS.reconnectSeconds || now >= until || signal?.aborted)
        throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** For a call that was denied, or was still held after `holdSeconds`. */
export function explainRefusal({ decision, reasons }: Answered, holdSeconds: number): string {
  const opening =
    decision === "deny"
      ? "Remit denied this call."
      : `Remit held this call for approval, and nobody answered within ${Math.round(holdSeconds)} s. Do not work around it: tell the user, who can have you try again.`;
  const decisive = reasons.filter((reason) => reason.decision === decision);
  const sentence = (text: string): string => (/[.!?…]["”)]?$/.test(text) ? text : `${text}.`);
  const sentences = new Set([
    ...decisive.map(({ message }) => sentence(message)),
    ...(decision === "deny" ? decisive.flatMap(({ suggestion }) => suggestion ?? []) : []),
  ]);
  return `${opening} ${[...sentences].join(" ")} [${[...new Set(decisive.map(({ rule }) => rule))].join(", ")}]`;
}
