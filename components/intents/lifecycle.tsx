import clsx from "clsx";
import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { IntentView } from "@/lib/features/intents/intent-view";
import { lifecycleSteps, type LifecycleStep } from "./lifecycle-steps";
import { STATUSES } from "./statuses";

function barOf({ status, state }: LifecycleStep): string {
  if (state === "ahead" || state === "skipped") return "bg-line";
  if (state === "passed") return "bg-accent-solid/40";
  return status === "rejected" || status === "violated" ? "bg-bad-solid" : "bg-accent-solid";
}

export function Lifecycle({ intent }: { intent: IntentView }): ReactNode {
  return (
    <ol aria-label="Lifecycle" className="flex gap-1">
      {lifecycleSteps(intent).map((step) => {
        const { status, state } = step;
        const current = state === "current";
        return (
          <li
            key={status}
            aria-current={current ? "step" : undefined}
            className={clsx("space-y-1.5 sm:flex-1", current ? "flex-4" : "flex-1")}
          >
            <div className={clsx("h-1 rounded-full", barOf(step))} />
            <p
              className={clsx(
                "flex items-center gap-1 text-xs",
                current ? "font-semibold" : "text-muted max-sm:sr-only",
              )}
            >
              {state === "passed" && <Check className="size-3 shrink-0" aria-label="Passed:" role="img" />}
              {STATUSES[status].label}
              {state === "skipped" && " (skipped)"}
            </p>
          </li>
        );
      })}
    </ol>
  );
}
