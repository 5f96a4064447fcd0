import { FolderCheck } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { WorkspaceCard } from "@/components/workspaces/workspace-card";
import { CreateWorkspace } from "@/components/workspaces/workspace-dialogs";
import { can } from "@/lib/engine/access/permissions";

export const metadata: Metadata = { title: "Workspaces" };

export default async function WorkspacesPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer();
  const { cursor } = await readQuery(props);
  const { items, nextCursor } = await load("listWorkspaces", { cursor, limit: PAGE_SIZE });
  const manages = can(role, "workspace:manage");
  return (
    <>
      <PageHeader
        title="Workspaces"
        lead="The checks that close every intent in a folder, and the databases that a rollback restores."
        actions={manages && <CreateWorkspace />}
      />
      {items.map((workspace) => (
        <WorkspaceCard key={workspace.id} workspace={workspace} manages={manages} />
      ))}
      {items.length === 0 && (
        <Card flush>
          <EmptyState icon={FolderCheck} title="No folders are registered">
            {manages
              ? "Agents can work without this. Register a folder to give it default checks or a database."
              : "An admin registers a folder to give it default checks or a database."}
          </EmptyState>
        </Card>
      )}
      <Pager path="/workspaces" query={{ cursor }} nextCursor={nextCursor} />
    </>
  );
}
