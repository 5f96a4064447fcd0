"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { createAgent } from "@/app/actions/agents";
import { Button } from "@/components/ui/button";
import { Input, Select, type Option } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { AgentFields } from "./agent-fields";
import { NewKey } from "./new-key";

const LOCATIONS = [
  { value: "local", label: "On this server" },
  { value: "remote", label: "On another machine" },
];

export function RegisterAgent({
  owners,
  teams,
  viewerId,
  url,
}: {
  owners: Option[];
  teams: Option[];
  viewerId: string;
  url: string;
}): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <Plus aria-hidden /> Register agent
        </Button>
      }
      title="Register an agent"
      description="It gets a key, and the coding profile: everyday development within its workspace. Its owner answers for what it asks."
      confirm="Register and show key"
      submit={({ text, optional, lines }) =>
        createAgent({
          name: text("name"),
          ownerId: optional("ownerId"),
          teamId: optional("teamId"),
          workspaces: lines("workspaces"),
          home: optional("home"),
          location: text("location") === "remote" ? "remote" : "local",
          mode: optional("shadow") ? "shadow" : "enforce",
          trustPrompts: optional("trustPrompts") !== undefined,
        })
      }
      reveal={({ key, workspaces }) => <NewKey url={url} workspaces={workspaces} secret={key} />}
    >
      <AgentFields owners={owners} ownerId={viewerId} teams={teams}>
        <div className="grid gap-4 sm:grid-cols-2">
          <Select label="Runs" name="location" options={LOCATIONS} />
          <Input
            label="Home folder"
            name="home"
            className="font-mono"
            autoComplete="off"
            hint="Optional. What ~ means to it."
          />
        </div>
      </AgentFields>
    </FormDialog>
  );
}
