import type { ReactNode } from "react";
import { Input } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form-values";
import { MEASURES, type Measure } from "@/lib/engine/gateway/measures";
import type { Budget } from "@/lib/engine/gateway/policy";

export const MEASURE_LABELS = { requests: "Requests", tokens: "Tokens", usd: "US dollars" } as const;

interface Props {
  budget: Budget | undefined;
  measures?: readonly Measure[];
  hintFor?: (measure: Measure) => string;
}

export function BudgetFields({ budget, measures = MEASURES, hintFor }: Props): ReactNode {
  return (
    <div className="grid gap-4 sm:auto-cols-fr sm:grid-flow-col">
      {measures.map((measure) => (
        <Input
          key={measure}
          name={measure}
          label={MEASURE_LABELS[measure]}
          type="number"
          min={0}
          step={measure === "usd" ? "any" : 1}
          defaultValue={budget?.[measure]}
          hint={hintFor?.(measure)}
        />
      ))}
    </div>
  );
}

/** Undefined when every field was left empty. */
export function readBudget({ optional }: Pick<FormValues, "optional">): Budget | undefined {
  const given = MEASURES.filter((measure) => optional(measure) !== undefined);
  return given.length > 0
    ? Object.fromEntries(given.map((measure) => [measure, Number(optional(measure))]))
    : undefined;
}
