import Link from "next/link";
import type { ReactNode } from "react";
import { formatBytes } from "@/components/running/format";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import type { RetentionView } from "@/lib/features/retention/get-retention";
import { CompactDatabase } from "./compact-database";

export function KindsCard({ retention }: { retention: RetentionView }): ReactNode {
  const { kinds, warnings, sealing, erasedIntents } = retention;
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {sealing && <Notice>What an earlier release stored as plain text is still being encrypted.</Notice>}
      <Card title="How long content is kept" flush>
        <ul className="divide-y">
          {kinds.map(({ what, setting, days }) => (
            <li key={setting} className="flex items-baseline gap-3 px-4 py-2 text-sm">
              <span className="min-w-0 grow">{what}</span>
              <code className="text-muted text-xs max-sm:hidden">{setting}</code>
              <span className="w-20 shrink-0 text-right tabular-nums">{counted(days, "day")}</span>
            </li>
          ))}
        </ul>
        <p className="text-muted border-t px-4 py-2.5 text-sm">
          Who decided what, when and by which rule is kept for good. These times are set in the{" "}
          <Link href="/world-model" prefetch={false} className="underline">
            world model
          </Link>
          .{erasedIntents > 0 && ` The content of ${counted(erasedIntents, "intent")} has been erased.`}
        </p>
      </Card>
    </>
  );
}

export function ArchivesCard({
  archives,
  manages,
}: {
  archives: RetentionView["archives"];
  manages: boolean;
}): ReactNode {
  const { afterDays, files, events, plainBytes, bytes } = archives;
  return (
    <Card title="Archives" aside={manages && <CompactDatabase />}>
      <p className="text-sm">
        {files === 0
          ? "Nothing is archived yet."
          : `The content of ${counted(events, "event")} is in ${counted(files, "archive")}: ${formatBytes(plainBytes)}, compressed to ${formatBytes(bytes)}.`}{" "}
        <span className="text-muted">
          After {counted(afterDays, "day")}, content moves into compressed, encrypted files. It still shows,
          exports and verifies.
        </span>
      </p>
    </Card>
  );
}
