import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import type { AnomalyView } from "@/lib/features/anomalies/anomaly-view";
import { detectorName } from "./looks";

export function HaltNotices({ anomalies }: { anomalies: AnomalyView[] }): ReactNode {
  if (anomalies.length === 0) return null;
  return (
    <section aria-label="Halted runs" className="space-y-2">
      {anomalies.map(({ id, agentName, detector, sentence, intentId }) => (
        <Notice
          key={id}
          tone="bad"
          title={`${agentName} is halted: ${detectorName(detector).toLowerCase()}`}
          action={
            <ButtonLink href={`/intents/${intentId}`} size="small" className="text-ink">
              Resume or end it
            </ButtonLink>
          }
        >
          <bdi className="wrap-anywhere">{sentence}</bdi>
        </Notice>
      ))}
    </section>
  );
}
