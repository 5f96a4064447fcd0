import { useMemo, useState, type ReactNode } from "react";
import { Disclosure } from "@/components/ui/code";
import { Input, Select, Textarea } from "@/components/ui/field";
import type { Outcome } from "@/components/ui/form";
import type { FormValues } from "@/components/ui/form-values";
import { LIMITS } from "@/lib/engine/limits";
import { namesInDraft } from "@/lib/engine/world-model/editor/draft-names";
import { invariantOf, type RuleForm } from "@/lib/engine/world-model/editor/rule-forms";
import { AudienceField, readAudience } from "./audience-field";
import type { CatchKind } from "./catch-kinds";
import { EditDialog } from "./edit-dialog";
import { refusalAt, type FormContext } from "./form-context";

interface Props {
  kind: CatchKind;
  context: FormContext;
}

const DECISIONS = [
  { value: "deny", label: "Deny it" },
  { value: "ask", label: "Ask a person first" },
];

function Fields({ kind, context }: Props): ReactNode {
  const { windows, profiles } = useMemo(() => namesInDraft(context.yaml), [context.yaml]);
  const times = windows.flatMap((name) =>
    (["outside", "during"] as const).map((side) => ({
      value: JSON.stringify({ name, side }),
      label: `Only ${side} ${name.replaceAll("_", " ")}`,
    })),
  );
  const [time, setTime] = useState((kind.timed && times[0]?.value) || "");
  const { exampleHint = "Commands, one a line." } = kind;
  return (
    <>
      {kind.fields}
      <div className="grid gap-4 sm:grid-cols-2">
        <Select name="decision" label="When an agent tries" options={DECISIONS} />
        <AudienceField agents={context.agents} teams={context.teams} profiles={profiles} />
      </div>
      <Select
        name="window"
        label="The rule holds"
        options={[{ value: "", label: "At all times" }, ...times]}
        value={time}
        onChange={({ target }) => setTime(target.value)}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <Textarea
          name="matches"
          label="Examples it must catch"
          required
          placeholder={kind.examples[0]}
          className="font-mono"
          hint={`${exampleHint} One is required, to prove that the rule works.`}
        />
        <Textarea
          name="ignores"
          label="Examples it must let pass"
          placeholder={kind.examples[1]}
          className="font-mono"
          hint="Remit tests both at every change."
        />
      </div>
      {time && (
        <Input
          name="at"
          type="datetime-local"
          label="When the examples happen"
          hint="In your time zone. Choose a time at which the rule holds."
        />
      )}
      <Disclosure summary="Your own wording">
        <div className="space-y-4">
          <Input
            name="description"
            label="The rule in words"
            maxLength={LIMITS.descriptionChars}
            hint="Agents and approvers read it. By default, Remit words it."
          />
          <Input
            name="suggestion"
            label="What the agent should do instead"
            maxLength={LIMITS.sentenceChars}
          />
        </div>
      </Disclosure>
    </>
  );
}

export function EnforcedRuleDialog({ kind, context }: Props): ReactNode {
  async function submit(values: FormValues): Promise<Outcome<unknown>> {
    const { text, optional, lines } = values;
    const [window, at, matches, ignores] = [
      optional("window"),
      optional("at"),
      lines("matches"),
      lines("ignores"),
    ];
    if (matches.length === 0) return refusalAt("matches", "must not be empty");
    if (window && !at)
      return refusalAt("at", "is needed to test the examples of a rule that depends on the time");
    const catches = kind.read(values);
    for (const name of ["paths", "hosts", "server"])
      if (values.all(name).length > 0 && !optional(name)) return refusalAt(name, "must not be empty");
    const invariant = invariantOf({
      catches,
      decision: text("decision") === "ask" ? "ask" : "deny",
      window: window === undefined ? undefined : (JSON.parse(window) as RuleForm["window"]),
      appliesTo: readAudience(values),
      description: optional("description"),
      suggestion: optional("suggestion"),
      matches,
      ignores,
      at: at && new Date(at).toISOString(),
    });
    return context.write({ change_type: "add_invariant", proposed_change: { invariant } });
  }

  return (
    <EditDialog icon={kind.icon} title={kind.title} description={kind.description} submit={submit}>
      <Fields kind={kind} context={context} />
    </EditDialog>
  );
}
