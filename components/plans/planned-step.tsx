import type { ReactNode } from "react";
import { ActionBlocks, EffectsFact, ReasonsFact } from "@/components/actions/action-detail";
import { Badge } from "@/components/ui/badge";
import { Code, CodeBlock } from "@/components/ui/code";
import { Fact, Facts } from "@/components/ui/facts";
import { RiskBadge } from "@/components/ui/risk-badge";
import type { PlannedAction } from "@/lib/engine/plans/impact";
import type { ShownStep } from "@/lib/features/plans/step-store";
import { FORECASTS, PART_NAMES, UNSANDBOXED } from "./looks";

function Planned({ planned, workspace }: { planned: PlannedAction; workspace: string }): ReactNode {
  const { part, action, decision, riskLevel, reversible, unsandboxed, reasons, effects } = planned;
  return (
    <li className="space-y-2">
      <div className="flex flex-wrap items-center gap-1.5 text-sm">
        <span className="mr-1 font-medium">{PART_NAMES[part]}</span>
        <Badge {...FORECASTS[decision]} />
        {riskLevel !== "low" && <RiskBadge level={riskLevel} />}
        {!reversible && part !== "undo" && <Badge label="Cannot be rolled back" tone="bad" />}
        {unsandboxed && <Badge {...UNSANDBOXED} />}
        {action.description && <bdi className="text-muted">“{action.description}”</bdi>}
      </div>
      <ActionBlocks action={action} />
      {decision !== "allow" && (
        <Facts>
          <ReasonsFact label="Why" reasons={reasons.filter((reason) => reason.decision !== "allow")} />
          <EffectsFact label="What it does" effects={effects} workspace={workspace} />
        </Facts>
      )}
    </li>
  );
}

/** Its task or its exact actions, then its check and its undo, as they were judged before the plan began. */
export function PlannedActions({ step, workspace }: { step: ShownStep; workspace: string }): ReactNode {
  return (
    <div className="space-y-3">
      {step.task !== undefined && <CodeBlock label="Task for the engineer" text={step.task} />}
      <ol className="space-y-3">
        {step.actions.map((planned, index) => (
          <Planned key={index} planned={planned} workspace={workspace} />
        ))}
      </ol>
    </div>
  );
}

export function PlannedStep({ step, workspace }: { step: ShownStep; workspace: string }): ReactNode {
  const { why, needs, owns, retry } = step;
  return (
    <>
      <Facts>
        <Fact label="Purpose">{why && <bdi>{why}</bdi>}</Fact>
        <Fact label="Needs">{needs.length > 0 && <Code>{needs.join(", ")}</Code>}</Fact>
        <Fact label="Owns">{owns.length > 0 && <Code>{owns.join(", ")}</Code>}</Fact>
        <Fact label="Retries">{retry && "Its commands are tried again, whatever they exit with."}</Fact>
      </Facts>
      <PlannedActions step={step} workspace={workspace} />
    </>
  );
}
