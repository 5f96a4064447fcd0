import { Plus, SearchX, Target } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadAgents, loadPeople } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { IntentList } from "@/components/intents/intent-list";
import { STATUSES } from "@/components/intents/statuses";
import { ButtonLink } from "@/components/ui/button";
import { FilterBar } from "@/components/ui/filter-bar";
import { namedOptions, optionsOf } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { RISKS } from "@/components/ui/risk-badge";
import { can } from "@/lib/engine/access/permissions";
import { intentStatusSchema } from "@/lib/engine/intent/lifecycle";
import { RISK_LEVELS } from "@/lib/engine/risk";

export const metadata: Metadata = { title: "Intents" };

export default async function IntentsPage(props: PageProps): Promise<ReactNode> {
  const viewer = await requireViewer();
  const { status, riskLevel, senderId, agentId, sessionId, cursor } = await readQuery(props);
  const filters = {
    status: oneOf(intentStatusSchema.options, status),
    riskLevel: oneOf(RISK_LEVELS, riskLevel),
    senderId,
    agentId,
    sessionId,
  };
  const isFiltered = Object.values(filters).some(Boolean);
  const { items, nextCursor } = await load("listIntents", { ...filters, cursor, limit: PAGE_SIZE });
  const agents = await loadAgents();
  // Those who may not list people can still choose among the senders that they see.
  const people = can(viewer.role, "user:read") ? await loadPeople() : [viewer];
  const senders = [
    ...people,
    ...agents,
    ...items.map((intent) => ({ id: intent.senderId, name: intent.senderName })),
  ];

  return (
    <>
      <PageHeader
        title="Intents"
        lead="What agents have been asked to do, newest first."
        actions={
          can(viewer.role, "intent:create") && (
            <ButtonLink href="/intents/new" variant="primary">
              <Plus aria-hidden /> New intent
            </ButtonLink>
          )
        }
      />
      {(items.length > 0 || isFiltered) && (
        <FilterBar
          values={filters}
          filters={[
            { name: "status", label: "Status", options: optionsOf(STATUSES) },
            { name: "riskLevel", label: "Risk", options: optionsOf(RISKS) },
            { name: "agentId", label: "Agent", options: namedOptions(agents) },
            { name: "senderId", label: "Sender", options: namedOptions(senders) },
            { name: "sessionId", label: "Session", placeholder: "Any" },
          ]}
        />
      )}
      <Card flush>
        {items.length > 0 ? (
          <IntentList intents={items} />
        ) : isFiltered ? (
          <EmptyState icon={SearchX} title="No intent matches these filters" />
        ) : (
          <EmptyState icon={Target} title="No intents yet">
            An intent is a request that Remit can enforce. Each task that you give a connected agent becomes
            one{can(viewer.role, "intent:create") && ", and you can also write one here"}.
          </EmptyState>
        )}
      </Card>
      <Pager path="/intents" query={{ ...filters, cursor }} nextCursor={nextCursor} />
    </>
  );
}
