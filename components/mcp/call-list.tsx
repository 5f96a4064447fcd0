import Link from "next/link";
import type { ReactNode } from "react";
import { decisionLook } from "@/components/timeline/verdict-look";
import { Badge } from "@/components/ui/badge";
import { Code } from "@/components/ui/code";
import { RelativeTime } from "@/components/ui/time";
import { addressOf } from "@/lib/engine/record-address";
import type { McpCallView } from "@/lib/features/mcp/read-servers";

const GLIMPSE_CHARS = 200;

function Row({ call }: { call: McpCallView }): ReactNode {
  const { action, decision, approvalId, intentId, reasons, result, time } = call;
  const { tool, arguments: given = {} } = action?.parameters ?? {};
  const why = reasons.find((reason) => reason.decision === (call.wouldBe ?? decision))?.message;
  return (
    <li className="hover:bg-sunken relative grid grid-cols-[1fr_auto] items-center gap-x-4 gap-y-1.5 px-4 py-2.5 text-sm @xl:grid-cols-[minmax(0,1fr)_8rem_4.5rem]">
      <div className="col-span-full min-w-0 @xl:col-span-1">
        <Link
          href={
            decision === "ask" && approvalId
              ? `/approvals/${approvalId}`
              : addressOf({ kind: "action", id: call.id, intentId })
          }
          prefetch={false}
          className="row-link block truncate"
        >
          <Code>{`${String(tool)} ${JSON.stringify(given).slice(0, GLIMPSE_CHARS)}`}</Code>
        </Link>
        {why && <p className="text-muted text-xs wrap-anywhere">{why}</p>}
      </div>
      <span className="flex flex-wrap gap-1">
        <Badge {...decisionLook(call, approvalId !== undefined)} />
        {result?.ok === false && <Badge label="Failed" />}
      </span>
      <span className="text-muted text-right text-xs">
        <RelativeTime iso={time} />
      </span>
    </li>
  );
}

export function CallList({ calls }: { calls: McpCallView[] }): ReactNode {
  if (calls.length === 0) return <p className="text-muted px-4 py-6 text-center text-sm">No calls yet.</p>;
  return (
    <ul className="@container divide-y">
      {calls.map((call) => (
        <Row key={call.id} call={call} />
      ))}
    </ul>
  );
}
