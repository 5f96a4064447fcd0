import type { ReactNode } from "react";
import { Choice, Input, Select, Textarea, type Option } from "@/components/ui/field";
import type { AgentView } from "@/lib/features/agents/agents";
import { TRUST_PROMPTS } from "./setup-facts";

/** The settings that can still be changed later. */
export function AgentFields({
  agent,
  owners,
  ownerId,
  teams,
  children,
}: {
  agent?: AgentView;
  owners: Option[];
  ownerId?: string;
  teams: Option[];
  children?: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="grid gap-4 sm:grid-cols-2">
        <Input label="Name" name="name" required autoComplete="off" defaultValue={agent?.name} />
        <Select
          label="Owner"
          name="ownerId"
          options={[{ value: "", label: "Nobody" }, ...owners]}
          defaultValue={ownerId}
        />
      </div>
      {teams.length > 0 && (
        <Select
          label="Team"
          name="teamId"
          options={[{ value: "", label: "None" }, ...teams]}
          defaultValue={agent?.teamId}
          hint="Who hears first of its approvals."
        />
      )}
      <Textarea
        label="Roots"
        name="workspaces"
        required
        className="font-mono"
        placeholder="/srv/shop"
        defaultValue={agent?.workspaces.join("\n")}
        hint="The folders that it may work in: absolute paths, one a line."
      />
      {children}
      <Choice
        name="shadow"
        label="Shadow mode"
        defaultChecked={agent?.mode === "shadow"}
        hint="Record what would be held or denied, but allow it. Guardrails, halts and pauses still hold."
      />
      <Choice
        name="trustPrompts"
        label="Trust prompts"
        defaultChecked={agent?.trustPrompts}
        hint={TRUST_PROMPTS}
      />
    </>
  );
}
