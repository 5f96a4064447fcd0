import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { RollbackView } from "@/lib/features/rollback/rollback-view";
import { outcomeOf, titleOf } from "./rollback-words";

export function RollbacksCard({ rollbacks }: { rollbacks: readonly RollbackView[] }): ReactNode {
  if (rollbacks.length === 0) return null;
  return (
    <Card title="Rollbacks" flush>
      <ul className="divide-y text-sm">
        {rollbacks.map((rollback) => (
          <li key={rollback.id} className="flex flex-wrap items-center gap-x-3 gap-y-1 px-4 py-2.5">
            <Link href={`/rollbacks/${rollback.id}`} prefetch={false} className="link font-medium">
              {titleOf(rollback)}
            </Link>
            <span className="grow">{outcomeOf(rollback)}</span>
            {rollback.state === "finished" && !rollback.verified && (
              <Badge label="Not all succeeded" tone="bad" />
            )}
            {rollback.undoneBy && <Badge label="Undone" />}
            <span className="text-muted text-xs">
              {rollback.actorName} · {rollback.createdAt && <RelativeTime iso={rollback.createdAt} />}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
