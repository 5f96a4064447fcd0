import type { Verdict } from "../../../features/decisions/verdict";
import type { CallExtras } from "../hook-protocol";
import { HOOK_LIMITS } from "./hook-limits";
import { notifyDesktop } from "./notify-desktop";
import { ServerFault, type ServerLink } from "./server-link";

const POLL_SECONDS = 20;
const RETRY_MS = 500;

type CallVerdict = Pick<Verdict, "id" | "decision" | "reasons"> & Partial<CallExtras>;

/** Anything but a whole verdict is a fault, so that no other server's 200 can pass for leave. */
function asVerdict(answer: Record<string, unknown>, server: ServerLink): CallVerdict {
  const { id, decision, reasons } = answer;
  const isDecision = decision === "allow" || decision === "ask" || decision === "deny";
  if (typeof id === "string" && isDecision && Array.isArray(reasons)) return answer as CallVerdict;
  throw new ServerFault(`${server.url} answered, but not as Remit would. Run \`remit doctor\`.`, 200);
}

function explain(opening: string, { decision, reasons }: CallVerdict): string {
  const decisive = reasons.filter((reason) => reason.decision === decision);
  const sentence = (text: string): string => (/[.!?…]["”)]?$/.test(text) ? text : `${text}.`);
  const sentences = new Set([
    ...decisive.map(({ message }) => sentence(message)),
    ...(decision === "deny" ? decisive.flatMap(({ suggestion }) => suggestion ?? []) : []),
  ]);
  return `${opening} ${[...sentences].join(" ")} [${[...new Set(decisive.map(({ rule }) => rule))].join(", ")}]`;
}

/** `until` is in seconds from the start of this process. */
async function awaitDecision(
  server: ServerLink,
  held: CallVerdict,
  waiter: string,
  until: number,
): Promise<CallVerdict> {
  let lostAt: number | undefined;
  for (;;) {
    const left = Math.max(until - process.uptime(), 0);
    const poll = {
      waiter,
      callId: held.callId,
      seconds: Math.min(left, POLL_SECONDS),
      last: left <= POLL_SECONDS,
    };
    try {
      const path = `/actions/${encodeURIComponent(held.id)}/hold`;
      const verdict = asVerdict(
        await server.post(path, JSON.stringify(poll), poll.seconds + HOOK_LIMITS.answerSeconds),
        server,
      );
      if (verdict.decision !== "ask" || poll.last) return verdict;
      lostAt = undefined;
    } catch (error) {
      if (error instanceof ServerFault && error.status === 409) {
        return {
          ...held,
          decision: "deny",
          reasons: [{ rule: "approval.used", decision: "deny", message: error.message }],
        };
      }
      const now = process.uptime();
      lostAt ??= now;
      const mayReturn =
        error instanceof ServerFault && error.mayPass && now - lostAt < HOOK_LIMITS.reconnectSeconds;
      if (!mayReturn || now >= until) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Gives the reason for refusing the call, or nothing once it may run. A held call waits for a person. */
export async function judgeCall(
  server: ServerLink,
  call: { path: string; body: string; waiter: string; holdSeconds: number; clientTitle: string },
): Promise<string | undefined> {
  let verdict = asVerdict(await server.post(call.path, call.body, HOOK_LIMITS.answerSeconds), server);
  if (verdict.decision === "ask") {
    const { joined, approvalUrl = server.url, reasons } = verdict;
    if (!joined && call.holdSeconds > 0) {
      await notifyDesktop({
        title: `${call.clientTitle} waits for approval`,
        text: reasons[0]?.message ?? "",
        url: approvalUrl,
      });
    }
    verdict = await awaitDecision(server, verdict, call.waiter, call.holdSeconds);
  }
  if (verdict.decision === "allow") return undefined;
  return explain(
    verdict.decision === "deny"
      ? "Remit denied this call."
      : `Remit held this call for approval, and nobody answered within ${Math.round(call.holdSeconds)} s. Do not work around it: tell the user, who can have you try again.`,
    verdict,
  );
}
