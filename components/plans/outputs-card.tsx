import { useState, type ReactNode } from "react";
import { ActionOutput } from "@/components/actions/action-output";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/page";
import { formatCount } from "@/components/ui/words";
import type { PlanView } from "@/lib/features/plans/plan-view";
import type { StepDetail } from "@/lib/features/plans/read-plans";
import { drawLive } from "./drawn-step";
import { StepMarks } from "./step-marks";
import { StepName } from "./step-name";
import { Unread, useStepDetails } from "./use-step-details";

const STEPS_AT_ONCE = 20;

const LABELS = { apply: "Output", check: "Output of its check", undo: "Output of its undo" };

/** Of its latest attempt. */
function outputsOf({ performed }: StepDetail): StepDetail["performed"] {
  return performed.filter(({ attempt, hasOutput }) => hasOutput && attempt === performed.at(-1)?.attempt);
}

/** What the steps printed, one after another, which is how a runbook's report is read. */
export function OutputsCard({
  plan,
  onChoose,
}: {
  plan: PlanView;
  onChoose: (id: string) => void;
}): ReactNode {
  const [from, setFrom] = useState(0);
  const query = useStepDetails(plan.id, from, STEPS_AT_ONCE);
  const { length } = plan.steps;
  const to = Math.min(from + STEPS_AT_ONCE, length);
  const printed = query.data?.items.flatMap((detail) => {
    const [step, outputs] = [plan.steps[detail.position], outputsOf(detail)];
    return step && outputs.length > 0 ? { step, outputs } : [];
  });
  const pager = length > STEPS_AT_ONCE && (
    <span className="text-muted flex flex-wrap items-center gap-1 text-xs">
      Steps {formatCount(from + 1)} to {formatCount(to)} of {formatCount(length)}
      <Button
        size="small"
        variant="quiet"
        disabled={from === 0}
        onClick={() => setFrom(from - STEPS_AT_ONCE)}
      >
        Earlier
      </Button>
      <Button size="small" variant="quiet" disabled={to === length} onClick={() => setFrom(to)}>
        Later
      </Button>
    </span>
  );
  return (
    <Card title="Outputs" aside={pager}>
      {!printed && <Unread what="the outputs" query={query} />}
      {printed?.length === 0 && (
        <p className="text-muted text-sm">
          These steps have printed nothing. Choose one to see all about it.
        </p>
      )}
      {printed?.map(({ step, outputs }) => (
        <div key={step.id} className="space-y-2">
          <div className="flex flex-wrap items-center gap-2">
            <h3 className="min-w-0 text-sm font-medium">
              <button type="button" className="link text-left" onClick={() => onChoose(step.id)}>
                <StepName step={step} />
              </button>
            </h3>
            <StepMarks step={drawLive(step)} />
          </div>
          {outputs.map(({ id, part }) => (
            <ActionOutput key={id} actionId={id} label={LABELS[part]} />
          ))}
        </div>
      ))}
    </Card>
  );
}
