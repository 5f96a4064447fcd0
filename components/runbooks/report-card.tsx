import type { ReactNode } from "react";
import { planHref } from "@/components/plans/addresses";
import { STEP_STATUSES } from "@/components/plans/looks";
import { PlanBadges } from "@/components/plans/plan-list";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import type { RunReport } from "@/lib/features/runbooks/read-report";
import { RunList } from "./run-list";

const LABELS = { apply: "Output of its action", check: "Output", undo: "Output of its undo" };

export function ReportCard({
  report,
  currentHash,
}: {
  report: RunReport;
  currentHash: string | undefined;
}): ReactNode {
  const { id, title, status, detail, approvalId, runbookHash, steps, fixes, passedOver } = report;
  const toPlan = (
    <ButtonLink size="small" href={planHref(id)}>
      Open its plan
    </ButtonLink>
  );
  return (
    <>
      <Card title="Report" aside={toPlan}>
        <div className="flex flex-wrap items-center gap-2">
          <p className="min-w-0 font-medium wrap-anywhere">{title}</p>
          <PlanBadges plan={report} />
          {runbookHash !== currentHash && <Badge label="From an earlier text" />}
        </div>
        {status === "approval_pending" && (
          <Notice
            tone="warn"
            title="Nothing runs until a person approves it."
            action={<ButtonLink href={`/approvals/${approvalId}`}>Review the approval</ButtonLink>}
          />
        )}
        {detail && (
          <Notice
            tone={status === "failed" ? "bad" : "warn"}
            title={<span className="wrap-anywhere">{detail}</span>}
          />
        )}
        <ol className="space-y-4">
          {steps.map((step) => (
            <li key={step.id} className="space-y-2">
              <div className="flex flex-wrap items-center gap-2">
                <h3 className="min-w-0 text-sm font-medium wrap-anywhere">{step.title ?? step.id}</h3>
                <Badge {...STEP_STATUSES[step.status]} />
              </div>
              {step.outputs.map(({ part, text }, index) => (
                <CodeBlock key={index} label={LABELS[part]} text={text} />
              ))}
            </li>
          ))}
        </ol>
        {passedOver.map((sentence) => (
          <Notice key={sentence} tone="warn" title={sentence} />
        ))}
      </Card>
      {fixes.length > 0 && (
        <Card title="Proposed fixes" flush>
          <RunList runs={fixes} />
        </Card>
      )}
    </>
  );
}
