"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { createUser, inviteUser, updateUser } from "@/app/actions/people";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Choice, ChoiceGroup, Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { Role } from "@/lib/engine/access/permissions";
import type { UserView } from "@/lib/features/identity/users";
import { ROLE_WORDS } from "./roles";

function RoleChoice({ current }: { current: Role }): ReactNode {
  return (
    <ChoiceGroup label="Role">
      {Object.entries(ROLE_WORDS).map(([role, { label, duty }]) => (
        <Choice
          key={role}
          type="radio"
          name="role"
          value={role}
          label={label}
          hint={duty}
          defaultChecked={role === current}
        />
      ))}
    </ChoiceGroup>
  );
}

function Invitation({ name, url = "" }: { name: string; url?: string }): ReactNode {
  return (
    <>
      <CodeBlock label="Invitation link" text={url} />
      <p className="text-muted text-sm">
        Send it to {name} yourself. It sets their password, works once and expires in seven days.
      </p>
    </>
  );
}

export function AddPerson(): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <Plus aria-hidden /> Add person
        </Button>
      }
      title="Add a person"
      description="You get a link with which they choose their own password."
      confirm="Add and show link"
      submit={({ text, optional }) =>
        createUser({
          name: text("name"),
          email: text("email"),
          role: text("role") as Role,
          withToken: optional("withToken") !== undefined,
        })
      }
      reveal={({ name, invitationUrl, token }) => (
        <>
          <Invitation name={name} url={invitationUrl} />
          {token && <CodeBlock label="API token" text={token} />}
        </>
      )}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Input label="Name" name="name" required autoComplete="off" />
        <Input
          label="Email"
          name="email"
          inputMode="email"
          required
          autoComplete="off"
          autoCapitalize="none"
        />
      </div>
      <RoleChoice current="operator" />
      <div className="border-t pt-4">
        <Choice name="withToken" label="Also create an API token" />
      </div>
    </FormDialog>
  );
}

export function PersonControls({ person }: { person: UserView }): ReactNode {
  const { id, name, role, disabled, hasPassword } = person;
  return (
    <>
      <FormDialog
        trigger={<Button>Edit</Button>}
        title={`Edit ${name}`}
        description="A new role applies at once."
        confirm="Save changes"
        submit={({ text }) => updateUser({ id, name: text("name"), role: text("role") as Role })}
      >
        <Input label="Name" name="name" required autoComplete="off" defaultValue={name} />
        <RoleChoice current={role} />
      </FormDialog>
      {!disabled && (
        <FormDialog
          trigger={<Button>{hasPassword ? "Reset password…" : "New invitation…"}</Button>}
          title={`New link for ${name}`}
          description="Whoever opens it can set this account’s password. Any earlier link stops working."
          confirm="Create link"
          submit={() => inviteUser({ id })}
          reveal={({ invitationUrl }) => <Invitation name={name} url={invitationUrl} />}
        />
      )}
      <FormDialog
        trigger={<Button className={disabled ? "" : "text-bad"}>{disabled ? "Enable…" : "Disable…"}</Button>}
        title={`${disabled ? "Enable" : "Disable"} ${name}`}
        description={
          disabled
            ? "They can sign in again. Revoked tokens and keys stay revoked."
            : "They are signed out at once. Their tokens, and the keys of the agents that they own, are revoked."
        }
        confirm={disabled ? "Enable account" : "Disable and revoke access"}
        danger={!disabled}
        submit={() => updateUser({ id, disabled: !disabled })}
      />
    </>
  );
}
