import type { ReactNode } from "react";
import { withQuery } from "@/components/ui/address";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Card } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import type { Finding, ScanReport } from "@/lib/features/world-model/scans/scan-store";

const KINDS: Record<Finding["kind"], { title: string; advice: string }> = {
  untraced_decision: {
    title: "Decisions that trace to no stored version",
    advice: "Have an auditor verify the audit log.",
  },
  unreplayed_decision: {
    title: "Decisions that do not replay to the same verdict",
    advice: "Have an auditor verify the audit log.",
  },
  unbriefed_agent: {
    title: "Agents that acted without the current rules",
    advice: "Their actions were judged by the rules all the same. Have them read the rules when they start.",
  },
  unlisted_file: {
    title: "Rule and memory files that the model does not list",
    advice: "Read each, then remove it or list it under agent_files.",
  },
};

function Row({ finding: { message, agentId, intentId, actionId } }: { finding: Finding }): ReactNode {
  return (
    <li className="flex gap-x-4 gap-y-1 px-4 py-2.5 text-sm max-sm:flex-col">
      <p className="min-w-0 grow wrap-anywhere">
        <bdi>{message}</bdi>
      </p>
      <div className="flex shrink-0 items-start gap-2">
        {intentId && (
          <ButtonLink size="small" href={withQuery(`/intents/${intentId}`, { action: actionId })}>
            {actionId ? "Open the action" : "Open the intent"}
          </ButtonLink>
        )}
        {agentId && (
          <ButtonLink size="small" href={`/agents/${agentId}`}>
            Open the agent
          </ButtonLink>
        )}
      </div>
    </li>
  );
}

export function Findings({ report: { findings, counts } }: { report: ScanReport }): ReactNode {
  return (Object.keys(KINDS) as Finding["kind"][]).map((kind) => {
    const shown = findings.filter((finding) => finding.kind === kind);
    return (
      counts[kind] > 0 && (
        <Card
          key={kind}
          title={KINDS[kind].title}
          aside={<Badge label={counted(counts[kind], "finding")} tone="warn" />}
          flush
        >
          <ul className="divide-y">
            {shown.map((finding, index) => (
              <Row key={index} finding={finding} />
            ))}
          </ul>
          <p className="text-muted border-t px-4 py-2.5 text-xs">
            {shown.length < counts[kind] && `${formatCount(shown.length)} are listed. `}
            {KINDS[kind].advice}
          </p>
        </Card>
      )
    );
  });
}
