import type { ReactNode } from "react";
import { ActionBlocks } from "@/components/actions/action-detail";
import { PART_NAMES, UNSANDBOXED } from "@/components/plans/looks";
import { Badge } from "@/components/ui/badge";
import { Code, Disclosure } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import type { RunPreview } from "@/lib/features/runbooks/run-runbook";

export function PreviewCard({ preview: { steps } }: { preview: RunPreview }): ReactNode {
  return (
    <Card title="What would run" flush>
      <ol className="divide-y">
        {steps.map(({ id, title, host, owns, actions }) => (
          <li key={id} className="space-y-1 px-4 py-3 text-sm">
            <div className="flex flex-wrap items-center gap-2">
              <h3 className="min-w-0 font-medium wrap-anywhere">{title ?? id}</h3>
              {host && <Badge {...UNSANDBOXED} />}
            </div>
            {owns.length > 0 && (
              <p className="text-muted text-xs">
                Owns <Code>{owns.join(", ")}</Code>
              </p>
            )}
            {actions.map(({ part, ...action }, index) => (
              <Disclosure key={index} summary={PART_NAMES[part]}>
                <ActionBlocks action={action} />
              </Disclosure>
            ))}
          </li>
        ))}
      </ol>
    </Card>
  );
}
