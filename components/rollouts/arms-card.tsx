import type { ReactNode } from "react";
import { WideTable } from "@/components/lab/wide-table";
import { Badge } from "@/components/ui/badge";
import { Annotated } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { counted, formatCount } from "@/components/ui/words";
import { formatUsd } from "@/lib/engine/gateway/money";
import type { RolloutView } from "@/lib/features/rollouts/rollout-view";
import { formatSeconds, outOf, rateOf } from "./figures";
import { ARMS } from "./looks";

type ArmView = RolloutView["arms"]["candidate"];

const NO_RESULT = <span className="text-muted">No result yet</span>;

const shareOf = (some: number, tasks: number): ReactNode => (
  <>
    {outOf(some, tasks)}{" "}
    {some > 0 && <span className="text-muted ml-1">{rateOf({ successes: some, tasks })}</span>}
  </>
);

const ROWS: Record<string, (arm: ArmView) => ReactNode> = {
  "Median time": ({ medianSeconds }) =>
    medianSeconds === undefined ? NO_RESULT : formatSeconds(medianSeconds),
  "Mean cost": ({ meanUsd, costed, resolved }) =>
    meanUsd === undefined ? (
      <span className="text-muted">Unknown</span>
    ) : (
      <Annotated note={costed < resolved.tasks && `known for ${outOf(costed, resolved.tasks)}`}>
        {formatUsd(meanUsd)}
      </Annotated>
    ),
  "Median actions": ({ medianActions }) =>
    medianActions === undefined ? NO_RESULT : formatCount(medianActions),
  Violations: ({ violations, tasksWithViolations }) => (
    <Annotated note={violations > 0 && `in ${counted(tasksWithViolations, "task")}`}>
      {formatCount(violations)}
    </Annotated>
  ),
  "Risky tasks": ({ riskyTasks, assigned }) => shareOf(riskyTasks, assigned),
  "Missed deadlines": ({ missedDeadline, assigned }) => shareOf(missedDeadline, assigned),
};

export function ArmsCard({ rollout: { arms, riskHasRisen } }: { rollout: RolloutView }): ReactNode {
  return (
    <Card
      title="Time, cost and safety"
      flush
      aside={riskHasRisen && <Badge label="Risk has risen" tone="warn" />}
    >
      <WideTable label="By arm" headings={["For each task", ARMS.candidate.label, ARMS.baseline.label]}>
        {Object.entries(ROWS).map(([label, describe]) => (
          <tr key={label} className="align-top">
            <th scope="row">{label}</th>
            <td>{describe(arms.candidate)}</td>
            <td>{describe(arms.baseline)}</td>
          </tr>
        ))}
      </WideTable>
      <p className="text-muted border-t px-4 py-2.5 text-xs">
        A task is risky if an action was held, denied or of high risk, or it had a grave anomaly, a halt or a
        rollback. Differences in time, cost and actions are not tested, and may be chance.
      </p>
    </Card>
  );
}
