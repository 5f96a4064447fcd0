import { ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { formatCount } from "@/components/ui/words";
import { stepAfterMove, takeMove, type Move } from "./moves";
import type { TimelinePlace } from "./place";
import { StepState } from "./step-state";
import type { StepPage } from "./use-window";

interface Props {
  page: StepPage;
  place: TimelinePlace;
  openKey: string | undefined;
  onMove: (move: Move) => void;
}

const BUTTONS = [
  { move: "previous", label: "Previous step", icon: ChevronUp },
  { move: "next", label: "Next step", icon: ChevronDown },
] as const;

export function Stepper({ page, place, openKey, onMove }: Props): ReactNode {
  const index = page.items.findIndex(({ key }) => key === openKey);
  const step = page.items[index];
  return (
    <div
      role="group"
      aria-label="At this step"
      className="min-w-0 border-t xl:max-h-[calc(min(40rem,75dvh)+2.5rem)] xl:overflow-y-auto xl:border-t-0 xl:border-l"
    >
      <div className="flex items-center gap-1.5 border-b px-4 py-2">
        <p aria-live="polite" className="mr-auto text-sm font-medium tabular-nums">
          {step
            ? `Step ${formatCount(page.offset + index + 1)} of ${formatCount(page.total)}`
            : "No step is open"}
        </p>
        {BUTTONS.map(({ move, label, icon: Icon }) => (
          // A disabled button would lose the focus at either end of the run.
          <Button
            key={move}
            size="small"
            aria-label={label}
            aria-disabled={stepAfterMove(page, openKey, move) === undefined}
            className="aria-disabled:opacity-50"
            onClick={() => onMove(move)}
            onKeyDown={(event) => {
              const pressed = takeMove(event);
              if (pressed) onMove(pressed);
            }}
          >
            <Icon aria-hidden />
          </Button>
        ))}
      </div>
      <div className="space-y-3 p-4 text-sm">
        {place.origin !== "judged" ? (
          <p>Remit did not govern this run, so it knows neither its files nor its permissions.</p>
        ) : (
          step && <StepState runId={place.runId} stepKey={step.key} />
        )}
        <p className="text-muted text-xs">
          ↑ and ↓, or K and J, move a step. Home and End go to the first and the last. Nothing is run or
          restored.
        </p>
      </div>
    </div>
  );
}
