import type { Verdict } from "../../../features/decisions/verdict";
import type { CallExtras } from "../hook-protocol";
import { awaitDecision, explainRefusal, type Answered } from "./await-decision";
import { HOOK_LIMITS } from "./hook-limits";
import { notifyDesktop } from "./notify-desktop";
import { ServerFault, type ServerLink } from "./server-link";

type CallVerdict = Pick<Verdict, "id" | "decision" | "reasons"> & Partial<CallExtras>;

/** Anything but a whole verdict is a fault, so that no other server's 200 can pass for leave. */
function asVerdict(answer: Record<string, unknown>, server: ServerLink): CallVerdict {
  const { id, decision, reasons } = answer;
  const isDecision = decision === "allow" || decision === "ask" || decision === "deny";
  if (typeof id === "string" && isDecision && Array.isArray(reasons)) return answer as CallVerdict;
  throw new ServerFault(`${server.url} answered, but not as Remit would. Run \`remit doctor\`.`, 200);
}

/** Gives the reason for refusing the call, or nothing once it may run. A held call waits for a person. */
export async function judgeCall(
  server: ServerLink,
  call: { path: string; body: string; waiter: string; holdSeconds: number; clientTitle: string },
): Promise<string | undefined> {
  const { waiter, holdSeconds } = call;
  const first = asVerdict(await server.post(call.path, call.body, HOOK_LIMITS.answerSeconds), server);
  let verdict: Answered = first;
  if (first.decision === "ask") {
    const { id, callId, joined, approvalUrl = server.url, reasons } = first;
    if (!joined && holdSeconds > 0) {
      await notifyDesktop({
        title: `${call.clientTitle} waits for approval`,
        text: reasons[0]?.message ?? "",
        url: approvalUrl,
      });
    }
    const path = `/actions/${encodeURIComponent(id)}/hold`;
    verdict = await awaitDecision({
      until: holdSeconds,
      async poll(poll) {
        const body = JSON.stringify({ waiter, callId, ...poll });
        return asVerdict(await server.post(path, body, poll.seconds + HOOK_LIMITS.answerSeconds), server);
      },
    });
  }
  return verdict.decision === "allow" ? undefined : explainRefusal(verdict, holdSeconds);
}
