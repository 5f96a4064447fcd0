import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadAgents } from "@/app/_server/directory";
import type { PageProps } from "@/app/_server/query";
import { abilitiesOf } from "@/components/intents/abilities";
import { ChecksCard } from "@/components/intents/checks-card";
import { IntentControls } from "@/components/intents/intent-controls";
import { IntentNotices } from "@/components/intents/intent-notices";
import { Lifecycle } from "@/components/intents/lifecycle";
import { RequestCard } from "@/components/intents/request-card";
import { StatusBadges } from "@/components/intents/status-badges";
import { StructureCard } from "@/components/intents/structure-card";
import { VariablesCard } from "@/components/intents/variables-card";
import { HeldPlanNotices } from "@/components/plans/held-plans";
import { RollbacksCard } from "@/components/rollback/rollbacks-card";
import { Timeline } from "@/components/timeline/timeline";
import { namedOptions } from "@/components/ui/options";
import { PageHeader } from "@/components/ui/page";
import { RiskBadge } from "@/components/ui/risk-badge";
import { RelativeTime } from "@/components/ui/time";
import { WorkCard } from "@/components/work/work-card";
import { RunAnomalies } from "./run-anomalies";

export const metadata: Metadata = { title: "Intent" };

const SHOWN = { revisions: 20, approvals: 3, rollbacks: 5 };

export default async function IntentPage({ params }: PageProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const intent = await load("getIntent", await params);
  const { id, ref, structured, agentId, agentName, createdAt, workspace } = intent;
  const revisions = await load("listRevisions", {
    id,
    cursor: Math.max(0, intent.revision - SHOWN.revisions),
  });
  const waiting = await load("listApprovals", { intentId: id, status: "pending", limit: SHOWN.approvals });
  const variables = await load("listVariables", { id });
  const rollbacks = await load("listRollbacks", { id, limit: SHOWN.rollbacks });
  const work = await load("getWork", { id });
  const may = abilitiesOf(viewer, intent);
  const agents = may.nameRoles && work.roles.length === 0 ? await loadAgents() : undefined;

  return (
    <>
      <PageHeader
        back={{ href: "/intents", label: "Intents" }}
        title={structured.what}
        lead={
          <div className="flex flex-wrap items-center gap-1.5 pt-0.5">
            <StatusBadges intent={intent} />
            <RiskBadge level={structured.riskLevel} />
            <span className="ml-1">
              <span className="font-mono text-xs">{ref}</span> ·{" "}
              <Link href={`/agents/${agentId}`} className="link">
                {agentName}
              </Link>{" "}
              · <RelativeTime iso={createdAt} /> ·{" "}
              <a href="#timeline" className="link">
                Timeline
              </a>
            </span>
          </div>
        }
        actions={<IntentControls id={id} may={may} />}
      />
      <Lifecycle intent={intent} />
      <IntentNotices intent={intent} waiting={waiting.items} />
      <HeldPlanNotices plans={work.plans} />
      <WorkCard
        work={work}
        isLocal={intent.agentLocation === "local"}
        mayPlan={may.plan}
        agents={agents && namedOptions(agents.filter(({ disabled }) => !disabled))}
      />
      <RollbacksCard rollbacks={rollbacks.items} />
      <div className="grid gap-5 lg:grid-cols-2">
        <RequestCard intent={intent} revisions={revisions.items} />
        <StructureCard intent={intent} mayLift={may.lift} />
      </div>
      <ChecksCard intent={intent} />
      <VariablesCard variables={variables.items} />
      <RunAnomalies intent={intent} />
      <div id="timeline" className="scroll-mt-4">
        <Timeline key={id} runId={id} origin="judged" workspace={workspace} mayRollBack={may.rollBack} />
      </div>
    </>
  );
}
