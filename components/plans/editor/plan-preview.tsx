import { useMemo, useState, type ReactNode } from "react";
import { Card } from "@/components/ui/page";
import type { ShownStep } from "@/lib/features/plans/step-store";
import { drawPlanned } from "../drawn-step";
import { FORECASTS } from "../looks";
import { PlannedStep } from "../planned-step";
import { StepsCard, type StepsChoice } from "../steps-card";

export function PlanPreview({ steps, workspace }: { steps: ShownStep[]; workspace: string }): ReactNode {
  const [choice, setChoice] = useState<StepsChoice>({});
  const drawn = useMemo(() => steps.map(drawPlanned), [steps]);
  const step = steps.find(({ id }) => id === choice.step);
  return (
    <>
      <StepsCard
        steps={drawn}
        looks={FORECASTS}
        choice={choice}
        onChoose={(changes) => setChoice({ ...choice, ...changes })}
      />
      {step && (
        <Card title={step.title ?? step.id}>
          <PlannedStep step={step} workspace={workspace} />
        </Card>
      )}
    </>
  );
}
