import { UsersRound } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadPeople } from "@/app/_server/directory";
import { readQuery, type PageProps } from "@/app/_server/query";
import { CreateTeam } from "@/components/teams/team-dialogs";
import { TeamList } from "@/components/teams/team-list";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { can } from "@/lib/engine/access/permissions";

export const metadata: Metadata = { title: "Teams" };

export default async function TeamsPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer();
  const { cursor } = await readQuery(props);
  const { items, nextCursor } = await load("listTeams", { cursor, limit: PAGE_SIZE });
  const manages = can(role, "team:manage");
  return (
    <>
      <PageHeader
        title="Teams"
        lead="Who hears first of an agent's approvals, and how soon everyone else does."
        actions={manages && <CreateTeam people={await loadPeople()} />}
      />
      <Card flush>
        {items.length > 0 ? (
          <TeamList teams={items} />
        ) : (
          <EmptyState icon={UsersRound} title="No teams yet">
            {manages
              ? "Without teams, an approval goes to everyone who may decide it. Create one, then choose it in each agent's settings."
              : "An admin creates teams, and puts people and agents in them."}
          </EmptyState>
        )}
      </Card>
      <Pager path="/teams" query={{ cursor }} nextCursor={nextCursor} />
    </>
  );
}
