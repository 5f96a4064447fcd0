import { Plug, TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import { IconTile } from "@/components/ui/icon-tile";
import { RelativeTime } from "@/components/ui/time";
import { counted, formatCount } from "@/components/ui/words";
import type { McpServerView } from "@/lib/features/mcp/read-servers";

export const TRANSPORTS = { stdio: "stdio", http: "HTTP" } as const;

export function ServerList({ servers }: { servers: McpServerView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {servers.map(({ id, name, agent, transport, toolCount, changedCount, callCount, listedAt }) => (
        <li key={id} className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2.5 text-sm">
          <IconTile icon={Plug} />
          <div className="min-w-0 grow">
            <Link
              href={`/mcp-servers/${id}`}
              prefetch={false}
              className="row-link block truncate font-medium"
            >
              <Exact text={name} />
            </Link>
            <p className="text-muted truncate text-xs">
              <bdi>{agent.name}</bdi> · {TRANSPORTS[transport]} · {counted(toolCount, "tool")} ·{" "}
              {counted(callCount, "call")}
            </p>
          </div>
          {changedCount > 0 && (
            <Badge label={`${formatCount(changedCount)} changed`} tone="warn" icon={TriangleAlert} />
          )}
          <span className="text-muted shrink-0 text-xs max-sm:hidden">
            Listed <RelativeTime iso={listedAt} />
          </span>
        </li>
      ))}
    </ul>
  );
}
