import type { ReactNode } from "react";
import { Exact } from "@/components/ui/code";
import { Card } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/time";
import type { PlanView } from "@/lib/features/plans/plan-view";

export function FindingsCard({ findings }: Pick<PlanView, "findings">): ReactNode {
  if (findings.length === 0) return null;
  return (
    <Card title="Findings" flush>
      <ul
        tabIndex={0}
        aria-label="Findings"
        className="max-h-96 divide-y overflow-y-auto text-sm -outline-offset-2"
      >
        {findings.map(({ text, byName, role, at }, index) => (
          <li key={index} className="px-4 py-2.5">
            <p className="wrap-anywhere whitespace-pre-wrap">
              <Exact text={text} />
            </p>
            <p className="text-muted text-xs">
              <bdi>{byName}</bdi>
              {role && `, the ${role}`} · <RelativeTime iso={at} />
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
