import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { RelativeTime } from "@/components/ui/time";
import { formatCount } from "@/components/ui/words";
import type { AnomalyView } from "@/lib/features/anomalies/anomaly-view";
import { ReviewControls } from "./anomaly-controls";
import { actionHref, detectorName, RESPONSE_WORDS, SEVERITY_LOOKS } from "./looks";

function Row({ anomaly, mayReview }: { anomaly: AnomalyView; mayReview: boolean }): ReactNode {
  const {
    id,
    detector,
    severity,
    sentence,
    response,
    agentName,
    intentRef,
    actionId,
    times,
    lastAt,
    review,
    halting,
  } = anomaly;
  return (
    <li className="flex flex-wrap items-start gap-x-3 gap-y-2 px-4 py-2.5 text-sm">
      <span className="flex w-20 shrink-0">
        <Badge {...SEVERITY_LOOKS[severity]} />
      </span>
      <div className="min-w-0 grow basis-72 space-y-0.5">
        <p className="flex flex-wrap items-center gap-x-2">
          <Link href={`/anomalies/${id}`} prefetch={false} className="font-medium hover:underline">
            {detectorName(detector)}
          </Link>
          {times > 1 && <Badge label={`${formatCount(times)} times`} />}
          {halting && <Badge label="Still halted" tone="bad" />}
        </p>
        <p className="wrap-anywhere">
          <bdi>{sentence}</bdi>
        </p>
        <p className="text-muted text-xs">
          {RESPONSE_WORDS[response].did} · {agentName} · <RelativeTime iso={lastAt} /> ·{" "}
          <Link href={actionHref(anomaly)} prefetch={false} className="link">
            {actionId ? `The action in ${intentRef}` : "The session"}
          </Link>
        </p>
        {review && (
          <p className="text-muted text-xs wrap-anywhere">
            {review.byName} {review.as === "acknowledged" ? "acknowledged it" : "marked it as a false alarm"}:
            “<bdi>{review.reason}</bdi>”
          </p>
        )}
      </div>
      {mayReview && (
        <div className="flex gap-2">
          <ReviewControls anomaly={anomaly} />
        </div>
      )}
    </li>
  );
}

export function AnomalyList({
  anomalies,
  mayReview,
}: {
  anomalies: AnomalyView[];
  mayReview: boolean;
}): ReactNode {
  return (
    <ul className="divide-y">
      {anomalies.map((anomaly) => (
        <Row key={anomaly.id} anomaly={anomaly} mayReview={mayReview} />
      ))}
    </ul>
  );
}
