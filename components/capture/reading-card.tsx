import { Pencil, ScanText } from "lucide-react";
import { useState, type ReactNode } from "react";
import {
  ChecksFact,
  ConstraintsFact,
  OutlineFacts,
  PermissionsFact,
  PurposeFacts,
} from "@/components/intents/structure-facts";
import { Button } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Notice } from "@/components/ui/notice";
import { Card, EmptyState } from "@/components/ui/page";
import { RiskBadge } from "@/components/ui/risk-badge";
import { CorrectionFields } from "./correction-fields";
import type { Corrections } from "./corrections";
import type { Reading } from "./read-request";
import type { ReadingState } from "./use-reading";

function routeOf(rule: Reading["preview"]["approval"]): string {
  if (rule.mode !== "people")
    return rule.mode === "automatic"
      ? "It will be approved automatically."
      : "It will be rejected: nobody may approve this.";
  if (rule.quorum > 1) return `${rule.quorum} other people must approve it.`;
  return rule.separateDuties
    ? "Someone other than the requester must approve it."
    : "One person must approve it.";
}

function Rating({ preview: { structured, approval } }: Reading): ReactNode {
  return (
    <div role="status" className="bg-sunken space-y-1.5 rounded-lg border p-3 text-sm">
      <p className="flex flex-wrap items-center gap-2 font-medium">
        <RiskBadge level={structured.riskLevel} /> {routeOf(approval)}
      </p>
      <ul className="text-muted space-y-0.5">
        {structured.riskReasons.map((reason, index) => (
          <li key={index}>{reason}</li>
        ))}
      </ul>
    </div>
  );
}

function Structure({ preview: { structured, inherited, lifts, models } }: Reading): ReactNode {
  return (
    <Facts>
      <PurposeFacts structured={structured} />
      <PermissionsFact label="Asks for" permissions={structured.permissions} />
      <ConstraintsFact constraints={[...structured.constraints, ...inherited]} />
      <ConstraintsFact label="Would lift" constraints={lifts} />
      <ChecksFact structured={structured} />
      <OutlineFacts structured={structured} />
      <Fact label="Once sent">{models[0] && `${models[0]} reads it too, and may add to this.`}</Fact>
    </Facts>
  );
}

interface Props extends ReadingState {
  corrections: Corrections;
  onCorrect: (corrections: Corrections) => void;
}

export function ReadingCard({ reading, problem, stale, corrections, onCorrect }: Props): ReactNode {
  const [correcting, setCorrecting] = useState(false);
  const controls = reading && (
    <span className="flex gap-1">
      {reading.claim && Object.keys(reading.claim).some((field) => field !== "checks") && (
        <Button variant="quiet" size="small" onClick={() => onCorrect({ checks: corrections.checks })}>
          Undo corrections
        </Button>
      )}
      <Button size="small" onClick={() => setCorrecting(!correcting)}>
        {correcting ? (
          "Done"
        ) : (
          <>
            <Pencil aria-hidden /> Correct
          </>
        )}
      </Button>
    </span>
  );
  return (
    <Card title="How Remit reads it" aside={controls}>
      <div aria-busy={stale} className="space-y-4">
        {problem ? (
          <Notice tone="warn" role="status" title="This cannot be sent as it is">
            {problem}
          </Notice>
        ) : (
          reading && <Rating {...reading} />
        )}
        {reading &&
          (correcting ? (
            <CorrectionFields read={reading.uncorrected} corrections={corrections} onChange={onCorrect} />
          ) : (
            <Structure {...reading} />
          ))}
        {!reading && !problem && (
          <EmptyState icon={ScanText} title={stale ? "Reading…" : "Start typing"}>
            You will see what the agent would be allowed, what it must not do, and who has to approve.
          </EmptyState>
        )}
      </div>
    </Card>
  );
}
