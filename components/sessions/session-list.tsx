import Link from "next/link";
import type { ReactNode } from "react";
import { Code } from "@/components/ui/code";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { SessionView } from "@/lib/features/gateway/session-view";
import { SessionBadge } from "./session-badge";
import { costOf, countOf } from "./spend-words";

function Row({ session }: { session: SessionView }): ReactNode {
  const { id, name, agentName, intent, spend, lastRequestAt, createdAt } = session;
  const hasSpent = spend.requests > 0;
  return (
    <li className="hover:bg-sunken relative flex items-center gap-3 px-4 py-2.5 text-sm">
      <div className="min-w-0 grow">
        <div className="flex items-center gap-2">
          <Link href={`/sessions/${id}`} prefetch={false} className="row-link truncate font-medium">
            <bdi>{agentName}</bdi>{" "}
            <span className="text-muted font-normal">{name && <Code>{name}</Code>}</span>
          </Link>
          <SessionBadge session={session} />
        </div>
        <p className="text-muted truncate text-xs">
          {intent && `${intent.ref} · `}
          {lastRequestAt ? "Last request" : "Began"} <RelativeTime iso={lastRequestAt ?? createdAt} />
        </p>
      </div>
      <div className="shrink-0 text-right tabular-nums">
        {hasSpent && <p>{costOf(spend)}</p>}
        <p className="text-muted text-xs">
          {hasSpent ? counted(spend.requests, "request") : "No requests"}
          {hasSpent && <span className="max-sm:hidden"> · {countOf(spend).toLowerCase()} tokens</span>}
        </p>
      </div>
    </li>
  );
}

export function SessionList({ sessions }: { sessions: SessionView[] }): ReactNode {
  return (
    <ul className="divide-y">
      {sessions.map((session) => (
        <Row key={session.id} session={session} />
      ))}
    </ul>
  );
}
