import { MessagesSquare } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadAgents } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { BlockNotice } from "@/components/sessions/block-notice";
import { SessionList } from "@/components/sessions/session-list";
import { SpendTable } from "@/components/sessions/spend-table";
import { SpendTotals } from "@/components/sessions/spend-totals";
import { KeepCurrent } from "@/components/shell/keep-current";
import { withQuery } from "@/components/ui/address";
import { ButtonLink } from "@/components/ui/button";
import { Code, CodeBlock } from "@/components/ui/code";
import { FilterBar } from "@/components/ui/filter-bar";
import { Notice } from "@/components/ui/notice";
import { namedOptions } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { PeriodLinks, PERIODS } from "@/components/ui/period-links";
import { getBridge } from "@/lib/interfaces/panel/bridge";

export const metadata: Metadata = { title: "Sessions" };

const BLOCKS_ON_TOP = 3;
const STATES = [{ value: "true", label: "Blocked" }];

function GatewayGuide(): ReactNode {
  const url = getBridge().publicUrl;
  return (
    <Card title="Send an agent through the gateway">
      <p className="text-muted text-sm">
        No request to a model has come through in this period. Start Remit with the provider’s key, such as{" "}
        <Code>REMIT_UPSTREAM_ANTHROPIC_KEY</Code>. Then give the agent its own key in place of the provider’s,
        and one of these addresses.
      </p>
      <CodeBlock
        label="Base URLs"
        text={`ANTHROPIC_BASE_URL=${url}\nOPENAI_BASE_URL=${url}/v1\nGOOGLE_GEMINI_BASE_URL=${url}`}
      />
    </Card>
  );
}

export default async function SessionsPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer();
  const query = await readQuery(props);
  const { agentId, cursor } = query;
  const days = oneOf(PERIODS, query.days) ?? "7";
  const blocked = oneOf(["true"], query.blocked);
  const spend = await load("getSpend", { days, agentId });
  const { items, nextCursor } = await load("listAgentSessions", {
    agentId,
    blocked,
    cursor,
    limit: PAGE_SIZE,
  });
  const blocks = await load("listAgentSessions", { agentId, blocked: "true", limit: BLOCKS_ON_TOP });
  const kept = { agentId, blocked, days: query.days };

  return (
    <>
      <KeepCurrent busy={false} />
      <PageHeader
        title="Sessions"
        lead="What each agent session spends on models, and what has stopped it."
      />
      {spend.storesContent && (
        <Notice tone="warn" title="Requests and their answers are being stored in full">
          The world model says so. Only admins and auditors can read them, and each reading is recorded.
        </Notice>
      )}
      {blocks.items.length > 0 && (
        <section aria-label="Blocks" className="space-y-2">
          {blocks.items.map((session) => (
            <BlockNotice key={session.id} session={session} role={role} named />
          ))}
          {blocks.nextCursor && !blocked && (
            <ButtonLink href={withQuery("/sessions", { ...kept, blocked: "true" })} size="small">
              All blocked sessions
            </ButtonLink>
          )}
        </section>
      )}
      <div className="flex flex-wrap items-end justify-between gap-3">
        <FilterBar
          filters={[
            { name: "agentId", label: "Agent", options: namedOptions(await loadAgents()) },
            { name: "blocked", label: "State", options: STATES },
          ]}
          values={{ agentId, blocked }}
          kept={{ days: query.days }}
        />
        <PeriodLinks path="/sessions" query={kept} days={days} />
      </div>
      {spend.total.requests > 0 && (
        <>
          <SpendTotals spend={spend.total} />
          <div className="grid items-start gap-5 lg:grid-cols-2">
            <SpendTable
              by="Agent"
              rows={spend.agents.map((agent) => ({
                key: agent.id,
                spend: agent,
                name: (
                  <Link
                    href={withQuery("/sessions", { ...kept, agentId: agent.id })}
                    prefetch={false}
                    className="link"
                  >
                    {agent.name}
                  </Link>
                ),
              }))}
            />
            <SpendTable
              by="Model"
              rows={spend.models.map((each) => ({
                key: each.model,
                spend: each,
                name: <Code>{each.model}</Code>,
              }))}
            />
          </div>
        </>
      )}
      <Card
        title="Agent sessions"
        aside={<span className="text-muted text-xs">Newest first, with all that each has spent</span>}
        flush
      >
        {items.length > 0 ? (
          <SessionList sessions={items} />
        ) : (
          <EmptyState icon={MessagesSquare} title={blocked ? "No session is blocked" : "No sessions yet"}>
            {!blocked && "A session appears with an agent’s first prompt, or its first request to a model."}
          </EmptyState>
        )}
      </Card>
      <Pager path="/sessions" query={{ ...kept, cursor }} nextCursor={nextCursor} />
      {spend.total.requests === 0 && <GatewayGuide />}
    </>
  );
}
