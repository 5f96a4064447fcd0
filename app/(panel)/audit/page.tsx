import { SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { call, load } from "@/app/_server/call";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { EventList } from "@/components/audit/event-list";
import { VerifyCard } from "@/components/audit/verify-card";
import { FilterBar } from "@/components/ui/filter-bar";
import { optionsOf } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";

export const metadata: Metadata = { title: "Audit log" };

const KINDS = {
  intent: { label: "Intents" },
  approval: { label: "Approvals" },
  action: { label: "Actions" },
  model: { label: "Model requests" },
  agent: { label: "Agents" },
  team: { label: "Teams" },
  channel: { label: "Channels" },
  user: { label: "People and sign-ins" },
  credential: { label: "Keys and tokens" },
  world_model: { label: "World model" },
  log: { label: "Tampering" },
};

export default async function AuditPage(props: PageProps): Promise<ReactNode> {
  const { type, intentId, cursor } = await readQuery(props);
  const filters = { type: oneOf(Object.keys(KINDS), type), intentId };
  // A mistyped reference is a filter that matches nothing, and not a missing page.
  const isKnown = intentId === undefined || (await call("getIntent", { id: intentId })).ok;
  const page = await load("listEvents", { ...(isKnown && filters), cursor, limit: PAGE_SIZE });
  const { items, nextCursor } = isKnown ? page : { items: [], nextCursor: null };
  return (
    <>
      <PageHeader title="Audit log" lead="Everything that was asked, decided and done, newest first." />
      <VerifyCard />
      <FilterBar
        values={filters}
        filters={[
          { name: "type", label: "Kind", options: optionsOf(KINDS) },
          { name: "intentId", label: "Intent", placeholder: "INT-…" },
        ]}
      />
      <Card flush>
        {items.length > 0 ? (
          <EventList events={items} />
        ) : (
          <EmptyState icon={SearchX} title="No event matches these filters" />
        )}
      </Card>
      <Pager path="/audit" query={{ ...filters, cursor }} nextCursor={nextCursor} />
    </>
  );
}
