import Link from "next/link";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { AnomalyList } from "@/components/anomalies/anomaly-list";
import { RelevanceCard } from "@/components/anomalies/relevance-card";
import { Card } from "@/components/ui/page";
import { can } from "@/lib/engine/access/permissions";
import type { IntentView } from "@/lib/features/intents/intent-view";

const SHOWN = 5;

/** What the detectors make of one run. */
export async function RunAnomalies({
  intent: { id, agentId, endedAt },
}: {
  intent: IntentView;
}): Promise<ReactNode> {
  const { role } = await requireViewer();
  const { items, nextCursor } = await load("listAnomalies", { intentId: id, limit: SHOWN });
  const all = (
    <Link href={`/anomalies?agentId=${agentId}`} className="link text-sm">
      All of this agent’s
    </Link>
  );
  return (
    <>
      {items.length > 0 && (
        <Card title="Anomalies" aside={nextCursor && all} flush>
          <AnomalyList anomalies={items} mayReview={can(role, "anomaly:review")} />
        </Card>
      )}
      <RelevanceCard key={id} initial={await load("getRelevance", { id })} live={!endedAt} />
    </>
  );
}
