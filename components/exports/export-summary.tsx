import type { ReactNode } from "react";
import { formatBytes } from "@/components/running/format";
import { CodeBlock } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import type { ExportSummary } from "@/lib/features/exports/export-summary";

export function HowToVerify({ file, summary }: { file: string; summary: ExportSummary }): ReactNode {
  return (
    <Card title="Verify it on your own machine">
      <CodeBlock label="Command" text={`remit audit verify ${file} --public-key remit-public-keys.pem`} />
      <p className="text-muted text-sm">
        It needs no server and no network. Download the{" "}
        <a href="/api/v1/audit/keys.pem" download className="link">
          public keys
        </a>{" "}
        once and keep them, so that a later export must be signed by the same key or its successor. Name
        several exports to show that their periods join.
      </p>
      <CodeBlock label="SHA-256 of the key that signed it" text={summary.keyFingerprint} />
    </Card>
  );
}

function Rows({ rows }: { rows: [name: string, amount: string][] }): ReactNode {
  return (
    <dl className="gap-x-4 py-2 text-sm md:columns-2 xl:columns-3">
      {rows.map(([name, amount]) => (
        <div key={name} className="flex break-inside-avoid justify-between gap-4 px-4 py-1">
          <dt className="min-w-0 font-mono text-xs leading-5 break-all">{name}</dt>
          <dd className="text-muted shrink-0 tabular-nums">{amount}</dd>
        </div>
      ))}
    </dl>
  );
}

export function ExportContents({ summary: { files, counts } }: { summary: ExportSummary }): ReactNode {
  const types = Object.entries(counts.byType);
  return (
    <div className="space-y-5">
      <Card title="Files" flush>
        <Rows
          rows={files.map(({ path, rows, bytes }) => [
            path,
            rows === undefined ? formatBytes(bytes) : counted(rows, "row"),
          ])}
        />
      </Card>
      <Card title="Events by type" flush>
        {types.length > 0 ? (
          <Rows rows={types.map(([type, count]) => [type, formatCount(count)])} />
        ) : (
          <p className="text-muted p-4 text-sm">Nothing was recorded in this period.</p>
        )}
      </Card>
    </div>
  );
}
