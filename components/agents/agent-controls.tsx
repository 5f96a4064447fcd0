"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { createAgentKey, updateAgent } from "@/app/actions/agents";
import { BudgetFields, readBudget } from "@/components/sessions/budget-fields";
import { Button } from "@/components/ui/button";
import { ChoiceGroup, Input, type Option } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { AgentView } from "@/lib/features/agents/agents";
import { AgentFields } from "./agent-fields";
import { NewKey } from "./new-key";

export function AgentControls({
  agent,
  owners,
  teams,
}: {
  agent: AgentView;
  owners: Option[];
  teams: Option[];
}): ReactNode {
  const { id, name, disabled, ownerId } = agent;
  return (
    <>
      <FormDialog
        trigger={<Button>Edit</Button>}
        title={`Edit ${name}`}
        description="Changes apply from its next action."
        confirm="Save changes"
        submit={({ text, optional, lines }) =>
          updateAgent({
            id,
            name: text("name"),
            ownerId: optional("ownerId") ?? null,
            teamId: teams.length > 0 ? (optional("teamId") ?? null) : undefined,
            budget: readBudget({ optional }) ?? null,
            workspaces: lines("workspaces"),
            mode: optional("shadow") ? "shadow" : "enforce",
            trustPrompts: optional("trustPrompts") !== undefined,
          })
        }
      >
        <AgentFields agent={agent} owners={owners} ownerId={ownerId} teams={teams} />
        <ChoiceGroup label="Budget for each session at the model gateway">
          <BudgetFields budget={agent.budget} />
        </ChoiceGroup>
      </FormDialog>
      <FormDialog
        trigger={<Button className={disabled ? "" : "text-bad"}>{disabled ? "Enable…" : "Disable…"}</Button>}
        title={`${disabled ? "Enable" : "Disable"} ${name}`}
        description={
          disabled
            ? "Its old keys stay revoked, so it will need a new one."
            : "All its keys are revoked at once. Its history stays."
        }
        confirm={disabled ? "Enable agent" : "Disable and revoke keys"}
        danger={!disabled}
        submit={() => updateAgent({ id, disabled: !disabled })}
      />
    </>
  );
}

export function CreateKey({ agent, url }: { agent: AgentView; url: string }): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button size="small">
          <Plus aria-hidden /> New key
        </Button>
      }
      title={`New key for ${agent.name}`}
      description="Its other keys work until you revoke them."
      confirm="Create key"
      submit={({ optional }) => createAgentKey({ id: agent.id, label: optional("label") })}
      reveal={({ key }) => <NewKey url={url} workspaces={agent.workspaces} secret={key} />}
    >
      <Input
        label="Label"
        name="label"
        autoComplete="off"
        hint="Where it will be used, so that you know which to revoke."
      />
    </FormDialog>
  );
}
