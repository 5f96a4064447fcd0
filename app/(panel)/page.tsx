import { Plus, Target } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { HaltNotices } from "@/components/anomalies/halt-notices";
import { LiveInbox } from "@/components/approvals/live-inbox";
import { VerifyCard } from "@/components/audit/verify-card";
import { FirstSteps } from "@/components/overview/first-steps";
import { LiveIntents } from "@/components/overview/live-intents";
import { HeldPlansCard } from "@/components/plans/held-plans";
import { ButtonLink } from "@/components/ui/button";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { can, reachOf } from "@/lib/engine/access/permissions";
import { ScanWarning } from "./world-model/scan-warning";

export const metadata: Metadata = { title: "Overview" };

const SHOWN = { limit: 6 };
const RUNNING = { ...SHOWN, status: "executing" } as const;

const more = (href: string, label: string): ReactNode => (
  <ButtonLink href={href} variant="quiet" size="small">
    {label}
  </ButtonLink>
);

export default async function OverviewPage(): Promise<ReactNode> {
  const { role } = await requireViewer();
  const [inbox, running, recent, agents] = await Promise.all([
    load("getInbox", SHOWN),
    load("listIntents", RUNNING),
    load("listIntents", SHOWN),
    load("listAgents", { limit: 1 }),
  ]);
  const hasAgent = agents.items.length > 0;
  const isNew = can(role, "user:manage") && recent.items.length === 0;
  const noIntents = (
    <EmptyState icon={Target} title="No intents yet">
      {hasAgent
        ? "Each request to an agent appears here, with its risk and how far it has come."
        : "They appear here once an admin has registered an agent and it has been asked for something."}
    </EmptyState>
  );

  return (
    <>
      <PageHeader
        title="Overview"
        lead={`What waits for a person, and what ${reachOf(role, "agent:read") === "own" ? "your " : ""}agents are doing.`}
        actions={
          can(role, "intent:create") &&
          hasAgent && (
            <ButtonLink href="/intents/new" variant="primary">
              <Plus aria-hidden /> New intent
            </ButtonLink>
          )
        }
      />
      <HaltNotices anomalies={(await load("listAnomalies", { state: "halting", limit: 3 })).items} />
      <ScanWarning />
      {isNew && (
        <FirstSteps
          done={{
            agent: hasAgent,
            intent: false,
            colleague:
              (await load("listUsers", {})).items.filter((person) => can(person.role, "intent:overrule"))
                .length > 1,
          }}
        />
      )}
      {role === "auditor" && <VerifyCard />}
      <HeldPlansCard initial={await load("listPlans", { ...SHOWN, held: "true" })} {...SHOWN} />
      <Card title="Waiting for approval" aside={more("/approvals", "All approvals")} flush>
        <LiveInbox initial={inbox} {...SHOWN} />
      </Card>
      {recent.items.length > 0 && (
        <Card title="Running now" aside={more("/intents?status=executing", "All running")} flush>
          <LiveIntents
            query={RUNNING}
            initial={running}
            empty={<p className="text-muted px-4 py-6 text-center text-sm">No agent is at work.</p>}
          />
        </Card>
      )}
      <Card title="Latest intents" aside={more("/intents", "All intents")} flush>
        <LiveIntents query={SHOWN} initial={recent} empty={noIntents} />
      </Card>
    </>
  );
}
