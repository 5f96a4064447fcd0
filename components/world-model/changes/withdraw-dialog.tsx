"use client";

import type { ReactNode } from "react";
import { withdrawChange } from "@/app/actions/world-model";
import { Button } from "@/components/ui/button";
import { Textarea } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import { LIMITS } from "@/lib/engine/limits";

export function WithdrawDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      trigger={<Button>Withdraw…</Button>}
      title="Withdraw this change"
      description="Nobody can approve it any more, and the world model stays as it is."
      confirm="Withdraw it"
      danger
      submit={({ optional }) => withdrawChange({ id, reason: optional("reason") })}
    >
      <Textarea name="reason" label="Reason" maxLength={LIMITS.reasonChars} />
    </FormDialog>
  );
}
