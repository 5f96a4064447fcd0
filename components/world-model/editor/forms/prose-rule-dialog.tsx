import { FileText } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Textarea } from "@/components/ui/field";
import type { Outcome } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { LIMITS } from "@/lib/engine/limits";
import { namesInDraft } from "@/lib/engine/world-model/editor/draft-names";
import { AudienceField, readAudience } from "./audience-field";
import { EditDialog } from "./edit-dialog";
import { refusalAt, type FormContext } from "./form-context";

function Fields({ yaml, agents, teams }: FormContext): ReactNode {
  const { profiles } = useMemo(() => namesInDraft(yaml), [yaml]);
  return (
    <>
      <Textarea name="description" label="The rule" required maxLength={LIMITS.descriptionChars} />
      <Textarea
        name="evidence"
        label="Evidence required"
        required
        hint="One item a line. Whoever attests the rule must show each."
      />
      <AudienceField agents={agents} teams={teams} profiles={profiles} />
    </>
  );
}

export function ProseRuleDialog({ context }: { context: FormContext }): ReactNode {
  async function submit(values: FormValues): Promise<Outcome<unknown>> {
    // A browser takes spaces for a required field's value.
    for (const name of ["description", "evidence"])
      if (!values.optional(name)) return refusalAt(name, "must not be empty");
    const audience = readAudience(values);
    const invariant = {
      description: values.text("description").trim(),
      ...(audience && { applies_to: audience }),
      evidence_required: values.lines("evidence"),
    };
    return context.write({ change_type: "add_invariant", proposed_change: { invariant } });
  }

  return (
    <EditDialog
      icon={FileText}
      title="State a rule in prose"
      description="Agents are told of it, and people attest that it holds. Remit does not enforce it."
      submit={submit}
    >
      <Fields {...context} />
    </EditDialog>
  );
}
