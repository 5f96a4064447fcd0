import { useState, type ReactNode } from "react";
import { Choice, type Option } from "@/components/ui/field";
import { SUGGESTED_SHAPE } from "@/lib/engine/plans/role-names";
import type { OutputOf } from "@/lib/features/use-cases";
import { describeShapes, RoleFields } from "./role-fields";

interface Props {
  agents: readonly Option[];
  /** Of the request as it stands. */
  preview: OutputOf<"previewIntent"> | undefined;
}

/** For the form of a new intent. While it is ticked, the form has `withRoles`. */
export function RolesChoice({ agents, preview }: Props): ReactNode {
  const [isTicked, setTicked] = useState(false);
  return (
    <div className="space-y-3">
      <Choice
        name="withRoles"
        label="Have different agents design, make and verify it"
        hint={preview && describeShapes(SUGGESTED_SHAPE[preview.structured.riskLevel], preview.requiredShape)}
        checked={isTicked}
        onChange={({ target }) => setTicked(target.checked)}
      />
      {isTicked && <RoleFields agents={agents} required={preview?.requiredShape ?? "single"} />}
    </div>
  );
}
