"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { addUpstream, removeUpstream } from "@/app/actions/mcp";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";

export function AddUpstream(): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button size="small">
          <Plus aria-hidden /> Register a server
        </Button>
      }
      title="Register an HTTP server"
      description="Every agent can then reach it through Remit, which judges each tool call first."
      confirm="Register server"
      submit={({ text, optional }) =>
        addUpstream({
          name: text("name"),
          url: text("url"),
          headers: optional("credential") ? { [text("header")]: text("credential") } : {},
        })
      }
    >
      <Input
        label="Name"
        name="name"
        required
        autoComplete="off"
        hint="Rules know it by this name. Use the one that clients give it."
      />
      <Input
        label="URL"
        name="url"
        required
        autoComplete="off"
        className="font-mono"
        placeholder="https://tools.example.com/mcp"
      />
      <Input
        label="Credential"
        name="credential"
        type="password"
        autoComplete="off"
        placeholder="Bearer …"
        hint="If it needs one. It is kept encrypted, and shown to no agent or person."
      />
      <Input
        label="Header for the credential"
        name="header"
        defaultValue="Authorization"
        autoComplete="off"
      />
    </FormDialog>
  );
}

export function RemoveUpstream({ name }: { name: string }): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="quiet" size="small" aria-label={`Remove ${name}`}>
          Remove
        </Button>
      }
      title={`Remove ${name}`}
      description="Agents can no longer reach it through Remit, and its credential is deleted. Its calls stay on record."
      confirm="Remove server"
      danger
      submit={() => removeUpstream({ name })}
    />
  );
}
