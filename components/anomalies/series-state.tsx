import { Check, Hourglass, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { counted, formatCount } from "@/components/ui/words";
import { OUTLIERS } from "@/lib/engine/anomalies/thresholds";
import type { SeriesDetail } from "@/lib/features/anomalies/read-metrics";

export function SeriesState({ series: { baseline, points } }: { series: SeriesDetail }): ReactNode {
  const above = points.filter(({ value, band }) => band && value >= band.high).length;
  if (above > 0)
    return (
      <Badge
        label={`${formatCount(above)} of ${counted(points.length, "value")} above the band`}
        tone="warn"
        icon={TriangleAlert}
      />
    );
  if (baseline < OUTLIERS.silentBelow)
    return <Badge label={`Warming up: ${baseline} of ${OUTLIERS.silentBelow} values`} icon={Hourglass} />;
  return <Badge label="Healthy" tone="good" icon={Check} />;
}
