"use client";

import { Eye } from "lucide-react";
import type { ReactNode } from "react";
import { ChangeList, type Selection } from "@/components/changes/change-list";
import { withQuery } from "@/components/ui/address";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import type { Step } from "@/lib/features/rollback/stored-rollback";

export const OBSERVED: BadgeLook = { label: "Observed", tone: "warn", icon: Eye };

interface Props {
  intentId: string;
  steps: readonly Step[];
  /** The steps put the agent's work back, and do not take it away. */
  redoes: boolean;
  selection?: Selection<Step>;
}

function Marks({
  step: { status, observed, inferred, unreported, partly, cause, before, after },
}: {
  step: Step;
}): ReactNode {
  // The row itself says why there is no copy.
  const isUnkept = before?.kind === "unkept" || after?.kind === "unkept";
  return (
    <span className="text-muted flex flex-wrap items-center gap-1.5 text-xs">
      {cause && !isUnkept ? `because ${cause}` : partly && "only as far back as a person’s edit"}
      {status === "left_out" && <Badge label="Left out" />}
      {unreported && <Badge label="No result" tone="warn" />}
      {observed ? <Badge {...OBSERVED} /> : inferred && <Badge label="During a script" />}
    </span>
  );
}

/** Each row's diff is what the rollback does to the file. */
export function StepList({ intentId, steps, redoes, selection }: Props): ReactNode {
  const status = steps[0]?.status;
  return (
    <ChangeList
      changes={steps}
      selection={selection}
      restoring={status === "planned" ? "planned" : status === "restored" ? "done" : undefined}
      badge={(step) => <Marks step={step} />}
      diffPath={({ first, last }) =>
        first && withQuery(`/intents/${intentId}/diff`, { first, last, reversed: String(!redoes) })
      }
    />
  );
}
