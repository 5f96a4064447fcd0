import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Card } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import type { RollbackView } from "@/lib/features/rollback/rollback-view";
import { StepList } from "./step-list";

export function Irreversible({ rollback: { irreversible } }: { rollback: RollbackView }): ReactNode {
  return (
    irreversible.length > 0 && (
      <Notice tone="warn" title={`${counted(irreversible.length, "thing")} cannot be undone`}>
        <ul aria-label="Cannot be undone" className="space-y-1">
          {irreversible.map(({ description }, index) => (
            <li key={index} className="wrap-anywhere">
              <bdi>{description}</bdi>
            </li>
          ))}
        </ul>
      </Notice>
    )
  );
}

const GROUPS = [
  { title: "Failed", statuses: ["failed"] },
  { title: "Left alone", statuses: ["conflict", "stays", "left_out"] },
];

/** These rows say what the work did to each path, which is how it stays. */
export function NotRestored({
  intentId,
  rollback,
  redoes,
}: {
  intentId: string;
  rollback: RollbackView;
  redoes: boolean;
}): ReactNode {
  return GROUPS.map(({ title, statuses }) => {
    const steps = rollback.changes
      .filter(({ status }) => statuses.includes(status))
      .map((step) => ({ ...step, before: step.after, after: step.before }));
    return (
      steps.length > 0 && (
        <Card key={title} title={title}>
          <StepList intentId={intentId} steps={steps} redoes={!redoes} />
        </Card>
      )
    );
  });
}
