import type { ReactNode } from "react";
import { Annotated, ListFact } from "@/components/ui/facts";
import type { Gate } from "@/lib/features/plans/plan-store";
import type { PlanView } from "@/lib/features/plans/plan-view";

const GATES: { gate: Gate; role: string; deed: string }[] = [
  { gate: "review", role: "architect", deed: "passed the design" },
  { gate: "release", role: "coordinator", deed: "released it" },
  { gate: "verify", role: "verifier", deed: "certified the work" },
];

/** Only a person gives a reason. */
export function GatesFact({ plan: { passes } }: { plan: PlanView }): ReactNode {
  const items = GATES.flatMap(({ gate, role, deed }) => {
    const pass = passes[gate];
    if (!pass) return [];
    return (
      <Annotated key={gate} note={pass.reason && <bdi>“{pass.reason}”</bdi>}>
        {pass.byName} {deed}, {pass.reason === undefined ? `as the ${role}` : `in the ${role}’s place`}.
      </Annotated>
    );
  });
  return <ListFact label="Passed by" items={items} />;
}
