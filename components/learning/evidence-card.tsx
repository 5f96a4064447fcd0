import Link from "next/link";
import type { ReactNode } from "react";
import { Exact } from "@/components/ui/code";
import { Annotated, Fact, Facts } from "@/components/ui/facts";
import { Card } from "@/components/ui/page";
import { counted } from "@/components/ui/words";
import {
  describeClaim,
  describeConfidence,
  describeEvidence,
  describeShare,
} from "@/lib/engine/learning/describe-pattern";
import type { Side } from "@/lib/engine/learning/pattern";
import type { PatternRecord } from "@/lib/features/learning/read-patterns";
import { CONFIDENCE_NAMES } from "./looks";

type Intents = PatternRecord["intentsWith"];

function IntentLinks({ label, intents }: { label: string; intents: Intents }): ReactNode {
  if (intents.length === 0) return null;
  return (
    <div className="text-xs">
      <p className="text-muted">{label}</p>
      <ul className="flex flex-wrap gap-x-3">
        {intents.map(({ id, ref }) => (
          <li key={id}>
            <Link href={`/intents/${id}`} prefetch={false} className="link inline-block py-1 tabular-nums">
              {ref}
            </Link>
          </li>
        ))}
      </ul>
    </div>
  );
}

function SideOf({ title, side, intents }: { title: string; side: Side; intents: Intents }): ReactNode {
  return (
    <div role="group" aria-label={title} className="min-w-0 space-y-2 rounded-lg border p-3">
      <p className="flex flex-wrap justify-between gap-x-3 text-sm">
        <span className="font-medium">{title}</span>
        <span className="tabular-nums">
          {side.intents === 0 ? "No intents" : `${describeShare(side.successes, side.intents)} succeeded`}
        </span>
      </p>
      <div className="bg-hover h-1.5 overflow-hidden rounded-full" aria-hidden>
        <div
          className="bg-accent-solid h-full"
          style={{ width: `${(100 * side.successes) / Math.max(1, side.intents)}%` }}
        />
      </div>
      <IntentLinks label="Latest successes" intents={intents.filter(({ result }) => result === "success")} />
      <IntentLinks
        label="Latest that did not succeed"
        intents={intents.filter(({ result }) => result !== "success")}
      />
    </div>
  );
}

export function EvidenceCard({ pattern }: { pattern: PatternRecord }): ReactNode {
  const { evidence, claim, source, origin, kind, intentsWith, intentsWithout } = pattern;
  const subject = kind === "antipattern" ? "what it warns of" : "it";
  return (
    <Card title="Evidence">
      <p className="text-sm">
        {evidence ? describeEvidence(evidence, kind) : "Remit has no evidence of its own for it."}
      </p>
      {evidence && (
        <div className="grid gap-3 sm:grid-cols-2">
          <SideOf title={`With ${subject}`} side={evidence.with} intents={intentsWith} />
          <SideOf title="Without it" side={evidence.without} intents={intentsWithout} />
        </div>
      )}
      <Facts>
        <Fact label="Confidence">
          {evidence && (
            <Annotated note={describeConfidence(evidence)}>{CONFIDENCE_NAMES[evidence.confidence]}</Annotated>
          )}
        </Fact>
        <Fact label="Sample size">
          {evidence && (
            <Annotated note="Agents chose for themselves whether to do it, so this shows no cause. A rollout can.">
              {counted(evidence.with.intents + evidence.without.intents, "intent")} in which it could apply
            </Annotated>
          )}
        </Fact>
        <Fact label={origin === "import" ? "File" : "Custom strategy"}>
          {source && (
            <span className="wrap-anywhere">
              <Exact text={source} />
            </span>
          )}
        </Fact>
        <Fact label={origin === "import" ? "The file claims" : "It claims"}>
          {claim && (
            <Annotated note="Remit has checked none of this, and does not use it.">
              <Exact text={describeClaim(claim)} />
            </Annotated>
          )}
        </Fact>
      </Facts>
    </Card>
  );
}
