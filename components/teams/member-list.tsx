import type { ReactNode } from "react";
import { Avatar } from "@/components/identity/avatar";
import { ROLE_WORDS } from "@/components/people/roles";
import { reachOf } from "@/lib/engine/access/permissions";
import type { TeamView } from "@/lib/features/teams/teams";

type Member = TeamView["members"][number];

const REACH_WORDS = {
  all: "Decides any approval",
  own: "Decides for their own agents",
  none: "Decides nothing",
};

export function decidingReach({ role, disabled }: Member): keyof typeof REACH_WORDS {
  return (!disabled && reachOf(role, "approval:decide")) || "none";
}

export function MemberList({ members }: { members: Member[] }): ReactNode {
  if (members.length === 0)
    return <p className="text-muted px-4 py-6 text-center text-sm">It has no members.</p>;
  return (
    <ul className="divide-y">
      {members.map((member) => (
        <li key={member.id} className="flex items-center gap-3 px-4 py-2.5 text-sm">
          <Avatar name={member.name} />
          <div className="min-w-0 grow">
            <p className="truncate font-medium">{member.name}</p>
            <p className="text-muted text-xs">{REACH_WORDS[decidingReach(member)]}</p>
          </div>
          <span className="shrink-0">{member.disabled ? "Disabled" : ROLE_WORDS[member.role].label}</span>
        </li>
      ))}
    </ul>
  );
}
