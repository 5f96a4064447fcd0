import { ChartScatter } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { load } from "@/app/_server/call";
import { oneOf } from "@/app/_server/query";
import { BandChart } from "@/components/anomalies/band-chart";
import { SeriesState } from "@/components/anomalies/series-state";
import { withQuery } from "@/components/ui/address";
import { AddressSelect } from "@/components/ui/address-select";
import { Card, EmptyState } from "@/components/ui/page";
import { segmentClasses, Segmented } from "@/components/ui/segmented";
import { METRIC_NAMES, METRICS, RESULTS_PER_RATE, type Metric } from "@/lib/engine/anomalies/metrics";

const SERIES_OFFERED = 200;
const FROM_SANDBOX = "It is measured for commands that Remit runs in its sandbox.";
const SOURCES: Record<Metric, string> = {
  time: "It is measured when an action's result is reported.",
  cpu: FROM_SANDBOX,
  memory: FROM_SANDBOX,
  output: "It is measured when a result is reported with its output.",
  tokens: "They are counted for requests that go through the model gateway.",
  errors: `It is taken at every ${RESULTS_PER_RATE} results of an agent session.`,
};

interface Props {
  filters: { agentId?: string | undefined; teamId?: string | undefined; days: string };
  query: Record<string, string | undefined>;
}

/** Unless the address says otherwise, it shows the metric that was last out of its band. */
export async function MetricCard({ filters, query }: Props): Promise<ReactNode> {
  const [latest] = (await load("listSeries", { ...filters, limit: 1 })).items;
  const metric = oneOf(METRIC_NAMES, query.metric) ?? (latest?.flaggedAt ? latest.metric : "time");
  const { items } = await load("listSeries", { ...filters, metric, limit: SERIES_OFFERED });
  const chosen = items.find(({ id }) => id === query.series) ?? items[0];
  const series = chosen && (await load("getSeries", { id: chosen.id, days: filters.days }));

  const tabs = (
    <Segmented label="Metric">
      {METRIC_NAMES.map((name) => (
        <Link
          key={name}
          href={withQuery("/anomalies", { ...query, metric: name, series: undefined })}
          prefetch={false}
          scroll={false}
          aria-current={name === metric ? "true" : undefined}
          className={segmentClasses(name === metric)}
        >
          {METRICS[name].title}
        </Link>
      ))}
    </Segmented>
  );
  return (
    <Card title="Metrics" aside={tabs}>
      {series?.points.length ? (
        <>
          <div className="flex flex-wrap items-end justify-between gap-3">
            <AddressSelect
              label="Agent and kind of action"
              name="series"
              value={series.id}
              kept={{ ...query, metric }}
              options={items
                .map(({ id, agentName, activity, flaggedAt }) => ({
                  value: id,
                  label: `${agentName}: ${activity}${flaggedAt ? " (flagged)" : ""}`,
                }))
                .sort((one, other) => one.label.localeCompare(other.label, "en"))}
            />
            <SeriesState series={series} />
          </div>
          <BandChart series={series} />
        </>
      ) : (
        <EmptyState icon={ChartScatter} title="No data in this period">
          {SOURCES[metric]}
        </EmptyState>
      )}
    </Card>
  );
}
