import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Exact } from "@/components/ui/code";
import { formatCount } from "@/components/ui/words";
import type { DrawnStep } from "./drawn-step";
import { StepMarks } from "./step-marks";

const ROWS_AT_ONCE = 50;

interface Props {
  steps: readonly DrawnStep[];
  chosenId: string | undefined;
  onChoose: (id: string | undefined) => void;
}

export function StepRows({ steps, chosenId, onChoose }: Props): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (steps.length === 0) return <p className="text-muted px-4 py-6 text-center text-sm">No step matches.</p>;
  return (
    <div className="max-h-[min(28rem,55vh)] overflow-y-auto">
      <ol aria-label="List of the steps" className="divide-y">
        {steps.slice(0, shown).map((step) => (
          <li key={step.id}>
            <button
              type="button"
              aria-pressed={step.id === chosenId}
              className="hover:bg-sunken aria-pressed:bg-sunken flex w-full flex-wrap items-start gap-x-3 gap-y-1 px-4 py-2 text-left text-xs -outline-offset-2 aria-pressed:shadow-[inset_3px_0_var(--color-accent)]"
              onClick={() => onChoose(step.id === chosenId ? undefined : step.id)}
            >
              <span className="min-w-0 grow basis-44">
                <span className="block text-sm font-medium">
                  <Exact text={step.title ?? step.id} />
                </span>
                <span className="text-muted line-clamp-2">
                  {step.ownership}
                  {step.needs.length > 0 && ` · needs ${step.needs.join(", ")}`}
                </span>
                <span className="line-clamp-2">{step.note}</span>
              </span>
              <StepMarks step={step} />
            </button>
          </li>
        ))}
      </ol>
      {steps.length > shown && (
        <div className="border-t p-2">
          <Button size="small" onClick={() => setShown(shown * 2)}>
            Show more ({formatCount(steps.length - shown)} left)
          </Button>
        </div>
      )}
    </div>
  );
}
