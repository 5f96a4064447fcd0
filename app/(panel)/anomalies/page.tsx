import { Activity } from "lucide-react";
import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { load, requireViewer } from "@/app/_server/call";
import { loadAgents, loadTeams } from "@/app/_server/directory";
import { oneOf, readQuery, type PageProps } from "@/app/_server/query";
import { AnomalyChart } from "@/components/anomalies/anomaly-chart";
import { AnomalyList } from "@/components/anomalies/anomaly-list";
import { DetectorTable } from "@/components/anomalies/detector-table";
import { HaltNotices } from "@/components/anomalies/halt-notices";
import { RelevanceCard } from "@/components/anomalies/relevance-card";
import { KeepCurrent } from "@/components/shell/keep-current";
import { FilterBar } from "@/components/ui/filter-bar";
import { namedOptions } from "@/components/ui/options";
import { Card, EmptyState, PageHeader } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { PeriodLinks, PERIODS } from "@/components/ui/period-links";
import { can } from "@/lib/engine/access/permissions";
import { ANOMALY_KINDS, KIND_NAMES } from "@/lib/engine/anomalies/kinds";
import { ANOMALY_LIMITS } from "@/lib/engine/anomalies/limits";
import { MetricCard } from "./metric-card";

export const metadata: Metadata = { title: "Anomalies" };

const SHOWN = { halts: 3, listed: 10 };
const KINDS = ANOMALY_KINDS.map((value) => ({ value, label: KIND_NAMES[value] }));
const STATES = [
  { value: "open", label: "Not reviewed" },
  { value: "halting", label: "Still halted" },
  { value: "acknowledged", label: "Acknowledged" },
  { value: "false_alarm", label: "False alarm" },
] as const;

export default async function AnomaliesPage(props: PageProps): Promise<ReactNode> {
  const { role } = await requireViewer("anomaly:read");
  const { agentId, teamId, cursor, metric, series, ...query } = await readQuery(props);
  const filters = { agentId, teamId, days: oneOf(PERIODS, query.days) ?? "7" };
  const kind = oneOf(ANOMALY_KINDS, query.kind);
  const state = oneOf(
    STATES.map(({ value }) => value),
    query.state,
  );
  const kept = { agentId, teamId, kind, state, days: query.days, metric, series };

  const halting = await load("listAnomalies", { agentId, teamId, state: "halting", limit: SHOWN.halts });
  const charted = await load("listAnomalies", { ...filters, kind, state, limit: ANOMALY_LIMITS.chartPoints });
  const listed = await load("listAnomalies", { ...filters, kind, state, cursor, limit: SHOWN.listed });
  const detectors = await load("listDetectors", filters);
  const drifted = charted.items.find((anomaly) => anomaly.detector === "goal_drift");
  const curve = drifted?.intentId ? await load("getRelevance", { id: drifted.intentId }) : undefined;

  return (
    <>
      <KeepCurrent busy />
      <PageHeader
        title="Anomalies"
        lead="Where a run has left its request, its permissions or its usual bounds."
      />
      <HaltNotices anomalies={halting.items} />
      <div className="flex flex-wrap items-end justify-between gap-3">
        <FilterBar
          filters={[
            { name: "agentId", label: "Agent", options: namedOptions(await loadAgents()) },
            { name: "teamId", label: "Team", options: namedOptions(await loadTeams()) },
            { name: "kind", label: "Kind", options: KINDS },
            { name: "state", label: "State", options: STATES },
          ]}
          values={{ agentId, teamId, kind, state }}
          kept={{ days: query.days, metric }}
        />
        <PeriodLinks path="/anomalies" query={kept} days={filters.days} />
      </div>
      <Card title="Found" flush>
        {charted.items.length > 0 ? (
          <>
            <div className="border-b p-4 pb-2">
              <AnomalyChart
                anomalies={charted.items}
                note={`${charted.nextCursor ? `The latest ${ANOMALY_LIMITS.chartPoints}. ` : ""}Each point opens its action.`}
              />
            </div>
            <AnomalyList anomalies={listed.items} mayReview={can(role, "anomaly:review")} />
          </>
        ) : (
          <EmptyState
            icon={Activity}
            title={kind || state ? "No such anomalies in this period" : "No anomalies in this period"}
          >
            What the detectors find appears here as it happens.
          </EmptyState>
        )}
      </Card>
      <Pager path="/anomalies" query={{ ...kept, cursor }} nextCursor={listed.nextCursor} />
      <MetricCard filters={filters} query={kept} />
      {curve && (
        <RelevanceCard
          key={curve.intentId}
          initial={curve}
          live
          aside={
            <span className="text-muted text-xs">
              The run that drifted last,{" "}
              <Link href={`/intents/${curve.intentId}`} className="link">
                {drifted?.intentRef}
              </Link>
            </span>
          }
        />
      )}
      <DetectorTable detectors={detectors.items} />
    </>
  );
}
