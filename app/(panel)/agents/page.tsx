import { Bot } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadPeople, loadTeams } from "@/app/_server/directory";
import { readQuery, type PageProps } from "@/app/_server/query";
import { AgentList } from "@/components/agents/agent-list";
import { RegisterAgent } from "@/components/agents/register-agent";
import { namedOptions } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { can, reachOf } from "@/lib/engine/access/permissions";
import { getBridge } from "@/lib/interfaces/panel/bridge";

export const metadata: Metadata = { title: "Agents" };

export default async function AgentsPage(props: PageProps): Promise<ReactNode> {
  const { id, role } = await requireViewer();
  const { cursor } = await readQuery(props);
  const { items, nextCursor } = await load("listAgents", { cursor, limit: PAGE_SIZE });
  const owners =
    can(role, "agent:manage") && namedOptions((await loadPeople()).filter(({ disabled }) => !disabled));
  return (
    <>
      <PageHeader
        title="Agents"
        lead={
          reachOf(role, "agent:read") === "own"
            ? "The agents that you own."
            : "Who may ask, where each may work, and who answers for it."
        }
        actions={
          owners && (
            <RegisterAgent
              owners={owners}
              teams={namedOptions(await loadTeams())}
              viewerId={id}
              url={getBridge().publicUrl}
            />
          )
        }
      />
      <Card flush>
        {items.length > 0 ? (
          <AgentList agents={items} />
        ) : (
          <EmptyState icon={Bot} title="No agents yet">
            {owners
              ? "Register one to get its key, and a first request to paste into a terminal."
              : "An admin registers agents, and names an owner for each."}
          </EmptyState>
        )}
      </Card>
      <Pager path="/agents" query={{ cursor }} nextCursor={nextCursor} />
    </>
  );
}
