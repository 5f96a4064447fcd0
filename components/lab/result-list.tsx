import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Exact } from "@/components/ui/code";
import { RelativeTime } from "@/components/ui/time";
import { counted } from "@/components/ui/words";
import type { ResultView } from "@/lib/features/benchmarks/result-store";
import { CONCLUSIONS } from "./looks";

export function ResultSource({ result }: { result: ResultView }): ReactNode {
  const { tasks, repeats, configurations, publisherName, publishedAt } = result;
  return (
    <>
      {counted(tasks, "task")}, {counted(configurations.length, "configuration")}
      {repeats > 1 && `, ${repeats} repeats`} · Published by <bdi>{publisherName}</bdi>{" "}
      <RelativeTime iso={publishedAt} />
    </>
  );
}

/** The head of a result's row in a list. */
export function ResultLines({
  result,
  href,
  linkClass,
}: {
  result: ResultView;
  href: string;
  linkClass: "link" | "row-link";
}): ReactNode {
  return (
    <>
      <div className="flex min-w-0 items-center gap-2">
        <Link href={href} prefetch={false} className={`${linkClass} truncate font-medium`}>
          <Exact text={result.dataset} />
        </Link>
        <Badge {...CONCLUSIONS[result.conclusion.verdict]} />
      </div>
      <p className="wrap-anywhere">
        <Exact text={result.conclusion.sentence} />
      </p>
      <p className="text-muted text-xs">
        <ResultSource result={result} />
      </p>
    </>
  );
}

export function ResultList({ results }: { results: readonly ResultView[] }): ReactNode {
  return (
    <ul aria-label="Results" className="divide-y">
      {results.map((result) => (
        <li key={result.id} className="hover:bg-sunken relative space-y-1 px-4 py-3 text-sm">
          <ResultLines result={result} href={`/lab/${result.id}`} linkClass="row-link" />
        </li>
      ))}
    </ul>
  );
}
