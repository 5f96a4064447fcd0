import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { RunbookSummary } from "@/lib/features/runbooks/read-runbooks";

export function RunbookList({ runbooks }: { runbooks: readonly RunbookSummary[] }): ReactNode {
  return (
    <ul aria-label="Runbooks" className="divide-y">
      {runbooks.map(({ name, description, shipped, problems }) => (
        <li
          key={name}
          className="hover:bg-sunken relative grid gap-x-4 gap-y-0.5 px-4 py-3 text-sm sm:grid-cols-[12rem_1fr]"
        >
          <div className="flex min-w-0 flex-wrap items-start gap-1.5">
            <Link href={`/runbooks/${name}`} prefetch={false} className="row-link truncate font-medium">
              {name}
            </Link>
            {!shipped && <Badge label="Your own" tone="accent" />}
            {problems.length > 0 && <Badge label="Not valid" tone="bad" />}
          </div>
          <p className="text-muted line-clamp-3 min-w-0 wrap-anywhere">{description}</p>
        </li>
      ))}
    </ul>
  );
}
