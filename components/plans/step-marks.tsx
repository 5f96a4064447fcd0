import { KeyRound, ShieldOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { DrawnStep } from "./drawn-step";
import { UNSANDBOXED } from "./looks";

export function StepMarks({ step, brief = false }: { step: DrawnStep; brief?: boolean }): ReactNode {
  return (
    <span className="flex shrink-0 flex-wrap items-center gap-1">
      <Badge {...step.look} />
      {step.hasLease && <Badge label="Lease" icon={KeyRound} />}
      {step.unsandboxed &&
        (brief ? (
          <ShieldOff className="text-warn size-3.5" role="img" aria-label={UNSANDBOXED.label} />
        ) : (
          <Badge {...UNSANDBOXED} />
        ))}
    </span>
  );
}
