"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { proposeChange, testSnapshot } from "@/app/actions/world-model";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import type { Outcome } from "@/components/ui/form";
import { FormDialog } from "@/components/ui/form-dialog";
import type { FormValues } from "@/components/ui/form-values";
import { readRequestFields, RequestFields } from "@/components/world-model/changes/request-fields";

export function RestoreDialog({
  version,
  snapshotId,
}: {
  version: string;
  snapshotId: string | undefined;
}): ReactNode {
  const router = useRouter();

  async function propose(values: FormValues): Promise<Outcome<unknown>> {
    const result = await proposeChange({
      ...readRequestFields(values),
      change_type: "restore_snapshot",
      proposed_change: snapshotId ? { snapshot_id: snapshotId } : { version },
    });
    if (result.ok) router.push(`/world-model/changes/${result.value.id}`);
    return result;
  }

  return (
    <FormDialog
      trigger={
        <Button size="small" aria-label={`Restore version ${version}…`}>
          Restore…
        </Button>
      }
      title={`Restore version ${version}`}
      description="This undoes every change since. It is back-tested and approved like any other, and makes a new version."
      confirm="Submit for approval"
      submit={propose}
    >
      <RequestFields description={`Restore version ${version}`} />
    </FormDialog>
  );
}

export function TestRestoreButton({ id }: { id: string }): ReactNode {
  return (
    <ActionButton variant="secondary" act={() => testSnapshot({ id })}>
      Test the restore
    </ActionButton>
  );
}
