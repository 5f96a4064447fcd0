"use client";

import type { ReactNode } from "react";
import { nameRoles } from "@/app/actions/plans";
import { Button } from "@/components/ui/button";
import type { Option } from "@/components/ui/field";
import { FormDialog } from "@/components/ui/form-dialog";
import type { WorkView } from "@/lib/features/plans/work-view";
import { describeShapes, RoleFields, rolesIn } from "./role-fields";

export function NameRoles({ work, agents }: { work: WorkView; agents: Option[] }): ReactNode {
  const { intentId: id, suggestedShape, requiredShape } = work;
  return (
    <FormDialog
      trigger={<Button size="small">Name roles…</Button>}
      title="Name roles"
      description={`${describeShapes(suggestedShape, requiredShape)} Roles are named once. From then on, every change takes a plan, and the verifier must certify the work.`}
      confirm="Name them and ask for a plan"
      submit={(values) => nameRoles({ id, roles: rolesIn(values) })}
    >
      <RoleFields agents={agents} required={requiredShape} />
    </FormDialog>
  );
}
