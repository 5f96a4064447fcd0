import { Bot } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { IconTile } from "@/components/ui/icon-tile";
import { counted } from "@/components/ui/words";
import type { AgentView } from "@/lib/features/agents/agents";
import { AgentBadge } from "./agent-badge";

export function AgentList({ agents }: { agents: AgentView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {agents.map((agent) => (
        <li key={agent.id} className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2.5 text-sm">
          <IconTile icon={Bot} />
          <div className="min-w-0 grow">
            <Link
              href={`/agents/${agent.id}`}
              prefetch={false}
              className="row-link block truncate font-medium"
            >
              {agent.name}
            </Link>
            <p className="text-muted truncate text-xs">
              {agent.teamName && (
                <>
                  <bdi>{agent.teamName}</bdi> ·{" "}
                </>
              )}
              <Code>{agent.workspaces.join(", ")}</Code>
            </p>
          </div>
          <span className="text-muted w-44 shrink-0 truncate max-sm:hidden xl:w-64">
            {agent.ownerName ? `Owned by ${agent.ownerName}` : "No owner"}
          </span>
          <span className="text-muted w-28 shrink-0 capitalize max-lg:hidden">
            {agent.location} · <span className="normal-case">{counted(agent.keys.length, "key")}</span>
          </span>
          <span className="flex shrink-0 justify-end sm:w-28">
            <AgentBadge agent={agent} />
          </span>
        </li>
      ))}
    </ul>
  );
}
