import type { ReactNode } from "react";
import { Select, type Option } from "@/components/ui/field";
import type { FormValues } from "@/components/ui/form-values";
import { capitalise } from "@/lib/engine/capture/prose";
import { AGENT_ROLES, SHAPE_WORDS, type AgentRole, type Shape } from "@/lib/engine/plans/role-names";
import type { Roles } from "@/lib/engine/plans/roles";

const DUTIES: Record<AgentRole, string> = {
  architect: "Designs the plan.",
  engineer: "Makes the changes.",
  verifier: "Certifies the work, and cannot write.",
  coordinator: "Releases the plan to run.",
};

export function describeShapes(suggested: Shape, required: Shape): string {
  return required === "single"
    ? `At this risk, Remit suggests ${SHAPE_WORDS[suggested]}.`
    : `At this risk, the world model requires ${SHAPE_WORDS[required]} before anything changes.`;
}

export function rolesIn({ text, optional }: FormValues): Roles {
  return {
    architect: text("roles.architect"),
    engineer: text("roles.engineer"),
    verifier: text("roles.verifier"),
    coordinator: optional("roles.coordinator"),
  };
}

/** Roles are named once, so a coordinator that is required cannot be left for later. */
export function RoleFields({ agents, required }: { agents: readonly Option[]; required: Shape }): ReactNode {
  return (
    <div className="space-y-3">
      <div className="grid gap-4 sm:grid-cols-2">
        {AGENT_ROLES.map((role) => {
          const isNeeded = role !== "coordinator" || required === "coordinated";
          return (
            <Select
              key={role}
              name={`roles.${role}`}
              label={capitalise(role)}
              hint={DUTIES[role]}
              required={isNeeded}
              options={[{ value: "", label: isNeeded ? "Choose an agent" : "None" }, ...agents]}
            />
          );
        })}
      </div>
      <p className="text-muted text-xs">
        Each role takes a different agent, whose roots hold the workspace.
        {agents.length < 3 && " There are not enough agents yet: an admin registers them."}
      </p>
    </div>
  );
}
