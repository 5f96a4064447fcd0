import { Archive } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Input, Select, Textarea } from "@/components/ui/field";
import { namesInDraft } from "@/lib/engine/world-model/editor/draft-names";
import { EditDialog } from "./edit-dialog";
import { refusalAt, type FormContext } from "./form-context";
import { ruleOptions } from "./rule-options";

function Fields({ yaml }: { yaml: string }): ReactNode {
  const { rules } = useMemo(() => namesInDraft(yaml), [yaml]);
  return (
    <>
      <Select name="rule" label="Rule" required options={ruleOptions(rules, "Choose a rule")} />
      <Textarea name="reason" label="Why" required />
      <Input name="migration" label="What those who relied on it do now" />
      <Select name="replacement" label="Replaced by" options={ruleOptions(rules, "No other rule")} />
    </>
  );
}

export function DeprecateDialog({ context }: { context: FormContext }): ReactNode {
  return (
    <EditDialog
      icon={Archive}
      title="Deprecate a rule"
      description="It stops applying, and stays on record with your reason."
      submit={async ({ text, optional }) => {
        if (!optional("reason")) return refusalAt("reason", "must not be empty");
        return context.write({
          change_type: "delete_invariant",
          proposed_change: {
            invariant_id: text("rule"),
            reason: optional("reason"),
            migration: optional("migration"),
            replaced_by: optional("replacement"),
          },
        });
      }}
    >
      <Fields yaml={context.yaml} />
    </EditDialog>
  );
}
