import Link from "next/link";
import { useState, type ReactNode } from "react";
import { ReasonsFact } from "@/components/actions/action-detail";
import { ActionOutput } from "@/components/actions/action-output";
import { glimpseOf } from "@/components/actions/action-parts";
import { RunMonitor } from "@/components/running/run-monitor";
import { StepChanges } from "@/components/timeline/step-changes";
import { decisionLook } from "@/components/timeline/verdict-look";
import { Badge, type BadgeLook } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { Facts } from "@/components/ui/facts";
import type { StepDetail } from "@/lib/features/plans/read-plans";
import { PART_NAMES } from "./looks";

type Performed = StepDetail["performed"][number];

function resultLook({ result, state }: Performed): BadgeLook | undefined {
  if (!result) return state === "started" ? { label: "Running", tone: "accent" } : undefined;
  if (result.ok) return { label: "Succeeded", tone: "good" };
  return {
    label: `Failed${result.exitCode === undefined ? "" : `, exit code ${result.exitCode}`}`,
    tone: "bad",
  };
}

export function PerformedAction({
  performed,
  showsAttempt,
}: {
  performed: Performed;
  showsAttempt: boolean;
}): ReactNode {
  const { id, intentId, part, attempt, action, state, result, decision, reasons, approvalId, checkpoint } =
    performed;
  const [showsChanges, setShowsChanges] = useState(false);
  const glimpse = action && glimpseOf(action);
  const outcome = resultLook(performed);
  return (
    <li className="space-y-2">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm">
        <span className="font-medium">
          {PART_NAMES[part]}
          {showsAttempt && `, attempt ${attempt}`}
        </span>
        <Badge {...decisionLook(performed, approvalId !== undefined)} />
        {outcome && <Badge {...outcome} />}
        <span className="ml-auto flex items-center gap-2 text-xs">
          {checkpoint === "taken" && result && (
            <Button
              size="small"
              variant="quiet"
              aria-expanded={showsChanges}
              onClick={() => setShowsChanges(!showsChanges)}
            >
              Changes
            </Button>
          )}
          {state === "held" && (
            <Link href={`/approvals/${approvalId}`} prefetch={false} className="link">
              Review it
            </Link>
          )}
          <Link
            href={`/intents/${intentId}?action=${id}#timeline`}
            prefetch={false}
            className="link text-muted"
          >
            In the timeline
          </Link>
        </span>
      </div>
      {glimpse && (
        <p className="line-clamp-2 text-sm">
          <span className="text-muted">{glimpse.verb}</span> <Code>{glimpse.target}</Code>
        </p>
      )}
      {decision !== "allow" && (
        <Facts>
          <ReasonsFact label="Why" reasons={reasons} />
        </Facts>
      )}
      {state === "started" && action?.type === "command_execution" && <RunMonitor actionId={id} running />}
      {result && performed.hasOutput && <ActionOutput actionId={id} />}
      {showsChanges && <StepChanges intentId={intentId} actionId={id} />}
    </li>
  );
}
