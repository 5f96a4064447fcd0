import { Plug } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { readQuery, type PageProps } from "@/app/_server/query";
import { ServerList } from "@/components/mcp/server-list";
import { AddUpstream } from "@/components/mcp/upstream-dialogs";
import { UpstreamList } from "@/components/mcp/upstream-list";
import { KeepCurrent } from "@/components/shell/keep-current";
import { Code } from "@/components/ui/code";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { PAGE_SIZE, Pager } from "@/components/ui/pager";
import { can } from "@/lib/engine/access/permissions";

export const metadata: Metadata = { title: "MCP servers" };

export default async function McpServersPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer();
  const { cursor } = await readQuery(props);
  const { items, nextCursor } = await load("listMcpServers", { cursor, limit: PAGE_SIZE });
  const upstreams = await load("listUpstreams", {});
  const manages = can(role, "mcp:manage");
  return (
    <>
      <KeepCurrent busy={false} />
      <PageHeader title="MCP servers" lead="The tools that agents reach through the firewall." />
      <Card title="In use" flush>
        {items.length > 0 ? (
          <ServerList servers={items} />
        ) : (
          <EmptyState icon={Plug} title="No server has listed its tools yet">
            <Code>remit connect --mcp</Code> puts a client’s own servers behind the firewall. Each appears
            here when the client next starts it.
          </EmptyState>
        )}
      </Card>
      <Pager path="/mcp-servers" query={{ cursor }} nextCursor={nextCursor} />
      <Card title="HTTP servers" aside={manages && <AddUpstream />} flush>
        <UpstreamList upstreams={upstreams.items} manages={manages} />
      </Card>
    </>
  );
}
