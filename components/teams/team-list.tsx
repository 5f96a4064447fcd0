import { UsersRound } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { IconTile } from "@/components/ui/icon-tile";
import { counted, formatDuration } from "@/components/ui/words";
import type { TeamView } from "@/lib/features/teams/teams";

export function TeamList({ teams }: { teams: TeamView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {teams.map(({ id, name, members, agentCount, escalateAfterSeconds }) => (
        <li key={id} className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2.5 text-sm">
          <IconTile icon={UsersRound} />
          <div className="min-w-0 grow">
            <Link href={`/teams/${id}`} prefetch={false} className="row-link block truncate font-medium">
              {name}
            </Link>
            <p className="text-muted truncate text-xs">
              {members.map((member) => member.name).join(", ") || "No members"}
            </p>
          </div>
          <span className="text-muted w-44 shrink-0 max-sm:hidden">
            Escalates after {formatDuration(escalateAfterSeconds * 1000)}
          </span>
          <span className="text-muted w-20 shrink-0 text-right">{counted(agentCount, "agent")}</span>
        </li>
      ))}
    </ul>
  );
}
