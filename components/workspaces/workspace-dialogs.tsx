"use client";

import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import * as actions from "@/app/actions/workspaces";
import { CheckFields } from "@/components/checks/check-fields";
import { toChecks, toRow } from "@/components/checks/check-rows";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/form-values";
import type { Check } from "@/lib/engine/intent/check";
import type { WorkspaceView } from "@/lib/features/workspaces/workspaces";

/** The rows live inside the dialog, so that cancelling forgets them. */
function DefaultChecks({ checks }: { checks: Check[] }): ReactNode {
  const [rows, setRows] = useState(checks.map(toRow));
  return (
    <>
      <CheckFields label="Default checks" rows={rows} onChange={setRows} />
      <input type="hidden" name="checks" value={JSON.stringify(toChecks(rows))} />
    </>
  );
}

const checksOf = ({ text }: FormValues): Check[] => JSON.parse(text("checks")) as Check[];

export function CreateWorkspace(): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="primary">
          <Plus aria-hidden /> Register a folder
        </Button>
      }
      title="Register a folder"
      description="Its settings apply to local agents' intents in it and below it. They give no agent new rights."
      confirm="Register folder"
      submit={(values) => actions.createWorkspace({ path: values.text("path"), checks: checksOf(values) })}
    >
      <Input
        label="Folder"
        name="path"
        required
        autoComplete="off"
        className="font-mono"
        hint="An absolute path on the server's machine."
      />
      <DefaultChecks checks={[]} />
    </FormDialog>
  );
}

export function WorkspaceControls({ workspace: { id, checks } }: { workspace: WorkspaceView }): ReactNode {
  return (
    <span className="flex flex-wrap gap-1.5">
      <FormDialog
        trigger={<Button size="small">Edit checks</Button>}
        title="Edit default checks"
        description="Intents that have been submitted keep the checks that they have."
        confirm="Save checks"
        submit={(values) => actions.updateWorkspace({ id, checks: checksOf(values) })}
      >
        <DefaultChecks checks={checks} />
      </FormDialog>
      <FormDialog
        trigger={<Button size="small">Add a database</Button>}
        title="Add a PostgreSQL database"
        description="Remit dumps it before an action may change it. A rollback replaces everything in it with the dump."
        confirm="Connect and add"
        submit={({ text }) => actions.addDatabase({ id, name: text("name"), url: text("url") })}
      >
        <Input label="Name" name="name" required autoComplete="off" />
        <Input
          label="URL"
          name="url"
          type="password"
          required
          autoComplete="off"
          placeholder="postgresql://user:password@host:5432/database"
          hint="It is kept encrypted, and never shown again. Its role must own what is in the database."
        />
      </FormDialog>
      <FormDialog
        trigger={
          <Button size="small" className="text-bad">
            Forget…
          </Button>
        }
        title="Forget this folder's settings"
        description="New intents no longer get its checks, and its databases can no longer be rolled back. No file or data is deleted."
        confirm="Forget settings"
        danger
        submit={() => actions.deleteWorkspace({ id })}
      />
    </span>
  );
}

export function RemoveDatabase({
  id,
  database,
}: {
  id: string;
  database: WorkspaceView["databases"][number];
}): ReactNode {
  return (
    <FormDialog
      trigger={
        <Button variant="quiet" size="small" aria-label={`Remove ${database.name}`}>
          Remove
        </Button>
      }
      title={`Remove ${database.name}`}
      description="It can no longer be rolled back. The database itself is left alone."
      confirm="Remove database"
      danger
      submit={() => actions.removeDatabase({ id, databaseId: database.id })}
    />
  );
}
