import type { ChangeEvent, ReactNode } from "react";
import { Choice, ChoiceGroup, Input, Select, Textarea } from "@/components/ui/field";
import { optionsOf } from "@/components/ui/options";
import { RISKS } from "@/components/ui/risk-badge";
import { describeConstraintRule, describePermission } from "@/lib/engine/capture/describe";
import type { StructuredIntent } from "@/lib/engine/intent/structured-intent";
import type { RiskLevel } from "@/lib/engine/risk";
import { asTexts, constraintKey, type Corrections, type TextField } from "./corrections";

interface Props {
  read: StructuredIntent;
  corrections: Corrections;
  onChange: (corrections: Corrections) => void;
}

type OnChange = (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) => void;

const RISK_OPTIONS = [{ value: "", label: "As Remit rates it" }, ...optionsOf(RISKS).slice(1)];

export function CorrectionFields({ read, corrections, onChange }: Props): ReactNode {
  const shown = { ...asTexts(read), addedConstraints: "", ...corrections };
  const dropped = corrections.dropped ?? [];
  const text = (field: TextField | "addedConstraints"): { value: string; onChange: OnChange } => ({
    value: shown[field],
    onChange: (event) => onChange({ ...corrections, [field]: event.target.value }),
  });
  const kept = (key: string): { checked: boolean; onChange: OnChange } => ({
    checked: !dropped.includes(key),
    onChange: () =>
      onChange({
        ...corrections,
        dropped: dropped.includes(key) ? dropped.filter((each) => each !== key) : [...dropped, key],
      }),
  });

  return (
    // Enter in a correction must not send the request.
    <div
      className="space-y-4 [&_textarea]:field-sizing-content [&_textarea]:min-h-14"
      onKeyDown={(event) =>
        event.key === "Enter" && event.target instanceof HTMLInputElement && event.preventDefault()
      }
    >
      <Input label="What" {...text("what")} />
      <Input label="Why" {...text("why")} />
      {read.permissions.length > 0 && (
        <ChoiceGroup label="Asks for">
          {read.permissions.map(describePermission).map((sentence, index) => (
            <Choice key={index} label={sentence} {...kept(sentence)} />
          ))}
        </ChoiceGroup>
      )}
      {read.constraints.length > 0 && (
        <ChoiceGroup label="Constraints">
          {read.constraints.map((constraint, index) => (
            <Choice
              key={index}
              label={constraint.description}
              hint={describeConstraintRule(constraint.rule)}
              {...kept(constraintKey(constraint))}
            />
          ))}
        </ChoiceGroup>
      )}
      <Textarea
        label="Add constraints"
        hint="One a line, here and in the lists below."
        {...text("addedConstraints")}
      />
      <Textarea label="Scope" {...text("scope")} />
      <Textarea label="Expected to" {...text("expectedBehavior")} />
      <Textarea label="Deliverables" {...text("deliverables")} />
      <div className="grid grid-cols-2 gap-3">
        <Input label="Minutes" inputMode="decimal" {...text("minutes")} />
        <Select
          label="Risk, at least"
          options={RISK_OPTIONS}
          value={corrections.riskLevel ?? ""}
          onChange={({ target }) =>
            onChange({ ...corrections, riskLevel: (target.value || undefined) as RiskLevel | undefined })
          }
        />
      </div>
    </div>
  );
}
