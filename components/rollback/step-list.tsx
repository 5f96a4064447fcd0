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
  step: { status, observed, inferred, unreported, partly, cause },
}: {
  step: Step;
}): ReactNode {
  return (
    <span className="text-muted flex flex-wrap items-center gap-1.5 text-xs">
      {cause ? `because ${cause}` : partly && "only as far back as a person’s edit"}
      {status === "left_out" && <Badge label="Left out" />}
      {unreported && <Badge label="No result" tone="warn" />}
      {observed ? <Badge {...OBSERVED} /> : inferred && <Badge label="During a script" />}
    </span>
  );
}

/** Each row's diff is what the rollback does to the file. */
export function StepList({ intentId, steps, redoes, selection }: Props): ReactNode {
  return (
    <ChangeList
      changes={steps}
      selection={selection}
      badge={(step) => <Marks step={step} />}
      diffPath={({ first, last }) =>
        first && withQuery(`/intents/${intentId}/diff`, { first, last, reversed: String(!redoes) })
      }
    />
  );
}
