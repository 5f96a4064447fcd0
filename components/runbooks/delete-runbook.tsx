"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { deleteRunbook } from "@/app/actions/runbooks";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";

export function DeleteRunbook({ name }: { name: string }): ReactNode {
  const router = useRouter();
  return (
    <FormDialog
      trigger={<Button className="text-bad">Delete…</Button>}
      title={`Delete ${name}`}
      description="Plans that were made from it go on, and the audit log keeps its text."
      confirm="Delete runbook"
      danger
      submit={async () => {
        const answer = await deleteRunbook({ name });
        if (answer.ok) router.replace("/runbooks");
        return answer;
      }}
    />
  );
}
