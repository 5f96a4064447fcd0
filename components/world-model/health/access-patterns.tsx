import Link from "next/link";
import type { ReactNode } from "react";
import { formatCount } from "@/components/ui/words";
import { capitalise } from "@/lib/engine/capture/prose";
import type { MemoryHealth } from "@/lib/features/world-model/health/health-report";

const COLUMNS = ["reads", "writes", "violations"] as const;

export function AccessPatterns({ rows }: { rows: MemoryHealth["accessPatterns"] }): ReactNode {
  if (rows.length === 0)
    return (
      <p className="text-muted px-4 py-6 text-center text-sm">
        Nobody has read or changed the model in this time.
      </p>
    );
  return (
    <table className="w-full text-sm">
      <thead className="text-muted text-xs">
        <tr className="*:px-2 *:py-2 *:font-normal *:first:pl-4 *:last:pr-4">
          <th className="text-left">Who</th>
          {COLUMNS.map((column) => (
            <th key={column} className="text-right">
              {capitalise(column)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id} className="border-t *:px-2 *:py-2 *:first:pl-4 *:last:pr-4">
            <th scope="row" className="text-left font-normal wrap-anywhere">
              {row.kind === "agent" ? (
                <Link href={`/agents/${row.id}`} prefetch={false} className="link">
                  {row.name}
                </Link>
              ) : (
                row.name
              )}{" "}
              <span className="text-muted text-xs">{row.kind}</span>
            </th>
            {COLUMNS.map((column) => (
              <td key={column} className="text-right tabular-nums">
                {formatCount(row[column])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
