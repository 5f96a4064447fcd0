import { DoorOpen } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { Input, Select, Textarea } from "@/components/ui/field";
import type { Outcome } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { LIMITS } from "@/lib/engine/limits";
import { namesInDraft } from "@/lib/engine/world-model/editor/draft-names";
import { liftingCondition } from "@/lib/engine/world-model/editor/rule-forms";
import { EditDialog } from "./edit-dialog";
import { refusalAt, type FormContext } from "./form-context";
import { ruleOptions } from "./rule-options";
import { pathsIn } from "./typed-lists";

function Fields({ yaml, agents }: FormContext): ReactNode {
  const { rules } = useMemo(() => namesInDraft(yaml), [yaml]);
  const [id, setId] = useState("");
  const [today] = useState(() => new Date().toISOString().slice(0, 10));
  return (
    <>
      <Select
        name="rule"
        label="Rule"
        required
        options={ruleOptions(rules, "Choose a rule")}
        value={id}
        onChange={({ target }) => setId(target.value)}
      />
      <Input name="context" label="When it holds" required placeholder="Seed data for the test database" />
      {rules.find((rule) => rule.id === id)?.enforced && (
        <>
          <Textarea
            name="paths"
            label="Lift it for these files or folders"
            className="font-mono"
            hint="One a line, from the top of the workspace."
          />
          <Select
            name="agentId"
            label="Lift it for this agent"
            options={[{ value: "", label: "Any agent" }, ...agents]}
            hint="Give files, an agent, or both. With both, both must fit."
          />
        </>
      )}
      <Textarea name="justification" label="Justification" required />
      <div className="grid gap-4 sm:grid-cols-2">
        <Input name="authority" label="On whose authority" required maxLength={LIMITS.sentenceChars} />
        <Input name="expires" type="date" label="Last day" required min={today} />
      </div>
    </>
  );
}

export function ExceptionDialog({ context }: { context: FormContext }): ReactNode {
  async function submit({ text, optional, lines, all }: FormValues): Promise<Outcome<unknown>> {
    const when = liftingCondition({ paths: pathsIn(lines("paths")), agentId: optional("agentId") });
    if (!when && all("paths").length > 0)
      return refusalAt("paths", "name files or choose an agent, or the exception would lift nothing");
    const exception = {
      context: optional("context"),
      justification: optional("justification"),
      approval_authority: optional("authority"),
      expires: text("expires"),
      ...(when && { when }),
    };
    return context.write({
      change_type: "add_exception",
      proposed_change: { invariant_id: text("rule"), exception },
    });
  }

  return (
    <EditDialog
      icon={DoorOpen}
      title="Add an exception"
      description="The rule stays in force for everything else, and the exception ends by itself."
      submit={submit}
    >
      <Fields {...context} />
    </EditDialog>
  );
}
